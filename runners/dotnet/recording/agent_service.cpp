#include "runners/dotnet/recording/agent_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

namespace heaplight::runners::dotnet {
namespace {

using agent::dotnet::Role;
using agent::dotnet::Topic;

std::vector<std::string> command_line_of(std::uint32_t process) {
  std::vector<std::string> words;
  std::ifstream file(fmt::format("/proc/{}/cmdline", process));
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

/// 0 if unknown.
std::uint32_t parent_of(std::uint32_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  std::uint32_t parent = 0;
  for (std::string line; parent == 0 && std::getline(status, line);) {
    if (line.starts_with("PPid:")) parent = static_cast<std::uint32_t>(std::strtoul(&line[5], nullptr, 10));
  }
  return parent;
}

bool descends_from(std::uint32_t process, std::uint32_t ancestor) {
  while (process > 1 && process != ancestor) process = parent_of(process);
  return process == ancestor;
}

/// That of its main assembly, if the `dotnet` host runs it.
std::string program_name_in(const std::vector<std::string>& command_line) {
  if (command_line.empty()) return "dotnet";
  const std::string program = std::filesystem::path(command_line.front()).filename();
  const auto assembly = std::ranges::find_if(command_line, [](const auto& word) { return word.ends_with(".dll"); });
  return program == "dotnet" && assembly != command_line.end() ? std::filesystem::path(*assembly).stem().string()
                                                               : program;
}

}  // namespace

AgentService::AgentService(const Subject& subject, std::uint64_t sample_bytes, Notes& notes)
    : subject_(subject),
      hooks_(subject.test ? hooks_of(*subject.test) : TestHooks()),
      sample_bytes_(sample_bytes),
      notes_(notes),
      socket_([this](const AgentQuestion& question) { return answer(question); }, notes) {}

std::shared_ptr<const ManagedMemory> AgentService::target() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, process] : processes_) {
    if (!target_ && process.memory->managed_header().origin_ns != 0) target_ = process.memory;
  }
  return target_;
}

std::set<std::uint32_t> AgentService::processes_heard() {
  const std::scoped_lock lock(mutex_);
  return heard_;
}

void AgentService::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  is_paused_ = is_paused;
  for (const auto& [id, process] : processes_) process.memory->set_paused(is_paused);
}

AgentAnswer AgentService::answer(const AgentQuestion& question) {
  const auto topic = static_cast<Topic>(question.topic);
  if (topic == Topic::attach) return attach(question);
  // Only this thread changes the map.
  const auto process = processes_.find(question.process_id);
  if (process == processes_.end()) return {};
  if (topic == Topic::test_hooks) return {hooks_in(question.text)};
  return {{static_cast<std::uint64_t>(role_of(process->second, question.argument))}};
}

AgentAnswer AgentService::attach(const AgentQuestion& question) {
  {
    const std::scoped_lock lock(mutex_);
    heard_.insert(question.process_id);
  }
  const std::vector<std::string> command_line = command_line_of(question.process_id);
  const bool is_wanted = !subject_.is_target || subject_.is_target(command_line);
  const auto chosen = target();
  if (chosen || (was_attached_ && !subject_.test)) {
    if (is_wanted || (chosen && descends_from(question.process_id, chosen->process_id()))) {
      notes_.add(Notes::Level::info, {fmt::format("Another .NET process, {}, was started. This profile leaves it out.",
                                                  program_name_in(command_line)),
                                      "Profile it by itself with `heaplight run`."});
    }
    return {};
  }
  if (!is_wanted) return {};
  if (question.argument < oldest_runtime) {
    met_old_runtime_ = true;
    return {};
  }

  AgentAnswer answer{{subject_.test ? 1U : 0U, sample_bytes_}};
  auto memory =
      std::make_shared<const ManagedMemory>(question.process_id, program_name_in(command_line), answer.descriptor);
  const std::scoped_lock lock(mutex_);
  memory->set_paused(is_paused_);
  processes_.erase(question.process_id);
  processes_.emplace(question.process_id, Process{memory, Modules(*memory)});
  was_attached_ = true;
  return answer;
}

std::vector<std::uint64_t> AgentService::hooks_in(const std::string& path) const {
  std::vector<std::uint64_t> words{origin_of(path, true) == Origin::test_framework ? 1U : 0U};
  if (const auto found = hooks_.find(std::filesystem::path(path).filename()); found != hooks_.end()) {
    for (const auto& hook : found->second) append_words(words, hook);
  }
  return words;
}

Role AgentService::role_of(Process& process, std::uint32_t method) const {
  const auto entry = process.memory->method(method);
  const LoadedModule* const module = entry ? process.modules.find(entry->module) : nullptr;
  if (module == nullptr) return Role::plumbing;
  if (module->origin == Origin::test_framework) return Role::framework;
  if (module->origin == Origin::runtime) return role_in_runtime(process.modules.name_of(*entry).name);
  if (serves_test_host(module->path)) return Role::library;
  const auto hooks = hooks_.find(std::filesystem::path(module->path).filename());
  const bool is_hook =
      hooks != hooks_.end() && std::ranges::count(hooks->second, entry->token, &agent::dotnet::TestHook::token) != 0;
  return is_hook ? Role::hook : Role::user;
}

}  // namespace heaplight::runners::dotnet
