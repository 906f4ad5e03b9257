#include "runners/storage/user_folders.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "protocol/error.h"
#include "protocol/stable_hash.h"

namespace heaplight::runners {
namespace {

namespace fs = std::filesystem;

/// The XDG specification has relative values ignored.
const char* absolute_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && value[0] == '/' ? value : nullptr;
}

fs::path user_folder(const char* variable, const char* under_home) {
  if (const char* folder = absolute_variable(variable)) return fs::path(folder) / "heaplight";
  if (const char* home = absolute_variable("HOME")) return fs::path(home) / under_home / "heaplight";

  passwd entry{};
  passwd* user = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &user);
  if (user != nullptr) return fs::path(user->pw_dir) / under_home / "heaplight";
  throw UserError("There is no home folder to keep Heaplight's files in.", fmt::format("Set HOME or {}.", variable));
}

}  // namespace

fs::path cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

fs::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

std::string name_for(const fs::path& project, std::string_view variant) {
  // Build tools are not all at ease with spaces and punctuation.
  std::string name = project.filename().string().substr(0, 40);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return fmt::format("{}-{:016x}", name, stable_hash(fmt::format("{}\n{}", project.string(), variant)));
}

}  // namespace heaplight::runners
