// Answers the questions of agents, and chooses the one process that is profiled. Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "runners/counting/recording/question_socket.h"
#include "runners/dotnet/recording/managed_memory.h"
#include "runners/dotnet/recording/modules.h"
#include "runners/dotnet/recording/recording.h"
#include "runners/dotnet/recording/test_hooks.h"
#include "runners/emitting/notes.h"

namespace heaplight::runners::dotnet {

inline constexpr std::uint32_t oldest_runtime = 6;

class AgentService {
 public:
  AgentService(const Subject& subject, std::uint64_t sample_bytes, Notes& notes);

  /// The value for `agent::link_variable`.
  [[nodiscard]] std::string link() const { return socket_.link(); }

  /// Null until the program has started, or its test has.
  std::shared_ptr<const ManagedMemory> target();
  [[nodiscard]] bool was_attached() const { return was_attached_; }
  /// The process to profile had a runtime older than `oldest_runtime`.
  [[nodiscard]] bool met_old_runtime() const { return met_old_runtime_; }
  /// All whose runtime has loaded the agent, profiled or not.
  std::set<std::uint32_t> processes_heard();

  void set_paused(bool is_paused);

 private:
  struct Process {
    std::shared_ptr<const ManagedMemory> memory;
    Modules modules;
  };

  AgentAnswer answer(const AgentQuestion& question);
  AgentAnswer attach(const AgentQuestion& question);
  [[nodiscard]] std::vector<std::uint64_t> hooks_in(const std::string& path) const;
  agent::dotnet::Role role_of(Process& process, std::uint32_t method) const;

  const Subject& subject_;
  TestHooks hooks_;
  std::uint64_t sample_bytes_;
  Notes& notes_;
  std::atomic<bool> was_attached_ = false;
  std::atomic<bool> met_old_runtime_ = false;

  std::mutex mutex_;
  /// By their ids. A framework may start the test's program once to list its tests, and again to run them.
  std::map<std::uint32_t, Process> processes_;
  std::set<std::uint32_t> heard_;
  std::shared_ptr<const ManagedMemory> target_;
  bool is_paused_ = false;

  /// Last, so that its thread ends first.
  QuestionSocket socket_;
};

}  // namespace heaplight::runners::dotnet
