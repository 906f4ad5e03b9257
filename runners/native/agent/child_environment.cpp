#include "runners/native/agent/child_environment.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <initializer_list>
#include <optional>

#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/runner_link.h"
#include "runners/native/agent/messages.h"

namespace heaplight::agent {
namespace {

constexpr std::string_view preload_variable = "LD_PRELOAD";
std::string_view agent_path;

using Path = std::array<char, PATH_MAX>;

/// The value, if `entry` assigns to `name`.
std::optional<std::string_view> value_in(std::string_view entry, std::string_view name) {
  if (!entry.starts_with(name) || entry.size() == name.size() || entry[name.size()] != '=') return std::nullopt;
  entry.remove_prefix(name.size() + 1);
  return entry;
}

/// Removes the first item of a list, and returns it.
std::string_view take_item(std::string_view& list, std::string_view separators) {
  // Not `substr`, which needs the C++ runtime to throw.
  const std::string_view item(list.begin(), std::ranges::find_first_of(list, separators));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

char* append(char* end, std::string_view text) { return std::ranges::copy(text, end).out; }

/// Sets `path` to the absolute path of `name` in `folder`, and tells whether that can be executed.
bool try_folder(std::string_view folder, std::string_view name, Path& path) {
  std::size_t length = 0;
  if (!name.starts_with('/') && !folder.starts_with('/')) {
    if (getcwd(path.data(), path.size()) == nullptr) return false;
    length = std::strlen(path.data());
  }
  for (std::string_view part : {folder, name}) {
    if (part.starts_with('/')) part.remove_prefix(1);
    if (part.empty()) continue;
    if (length + part.size() + 2 > path.size()) return false;
    length = static_cast<std::size_t>(append(append(&path[length], "/"), part) - path.data());
  }
  path[length] = '\0';
  return access(path.data(), X_OK) == 0;
}

bool find_program(std::string_view name, Lookup lookup, Path& path) {
  if (lookup == Lookup::as_given || name.find('/') != std::string_view::npos) return try_folder({}, name, path);
  std::string_view folders = "/bin:/usr/bin";
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    folders = value_in(*entry, "PATH").value_or(folders);
  }
  while (!folders.empty()) {
    if (try_folder(take_item(folders, ":"), name, path)) return true;
  }
  return false;
}

/// Nothing if the runner is gone or the program is not there.
std::optional<bool> runner_wants_agent_in(const char* program, Lookup lookup) {
  const KeepErrno keep;
  Path path;
  std::array<std::uint64_t, 1> word{};
  if (program == nullptr || !find_program(program, lookup, path) ||
      !Answer(Topic::exec, 0, 0, path.data()).read(word)) {
    return std::nullopt;
  }
  return word[0] != 0;
}

}  // namespace

void find_agent_path() {
  Dl_info info{};
  if (dladdr(&agent_path, &info) != 0) agent_path = info.dli_fname;
}

ChildEnvironment::ChildEnvironment(const char* program, Lookup lookup, char* const* given) : given_(given) {
  const std::optional<bool> wants_agent = runner_wants_agent_in(program, lookup);
  if (!wants_agent) return;
  wants_agent_ = *wants_agent;
  for (; given != nullptr && given[count_] != nullptr; ++count_) {
    preloads_ = value_in(given[count_], preload_variable).value_or(preloads_);
    if (!value_in(given[count_], link_variable)) continue;
    has_link_ = true;
    // This program is itself a profiler, and the child is in its care.
    if (std::strcmp(given[count_], link_assignment()) != 0) return;
  }
  // An allocator that is preloaded before the agent would hide it.
  std::string_view rest = preloads_;
  is_unchanged_ = wants_agent_ && has_link_ && take_item(rest, ": ") == agent_path;
}

std::size_t ChildEnvironment::size_bytes() const {
  if (is_unchanged_) return 1;
  return (count_ + 3) * sizeof(char*) + preload_variable.size() + agent_path.size() + preloads_.size() + 4;
}

char* const* ChildEnvironment::build(void* memory) const {
  if (is_unchanged_) return given_;
  auto** const entries = static_cast<char**>(memory);
  char** next = std::copy_if(given_, given_ + count_, entries,
                             [](const char* entry) { return !value_in(entry, preload_variable); });
  if (wants_agent_ && !has_link_) *next++ = const_cast<char*>(link_assignment());

  char* const assignment = reinterpret_cast<char*>(entries + count_ + 3);
  char* const value = append(append(assignment, preload_variable), "=");
  char* end = wants_agent_ ? append(value, agent_path) : value;
  for (std::string_view rest = preloads_; !rest.empty();) {
    const std::string_view library = take_item(rest, ": ");
    if (!library.empty() && library != agent_path) end = append(end == value ? end : append(end, ":"), library);
  }
  *end = '\0';
  if (end != value) *next++ = assignment;
  *next = nullptr;
  return entries;
}

}  // namespace heaplight::agent
