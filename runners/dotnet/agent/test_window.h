// Knows whether the test is running: from the entry of each of its hooks until that has returned, thrown, or had its
// task completed. Any thread may call it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

#include "runners/dotnet/agent/messages.h"
#include "runners/dotnet/agent/runtime.h"
#include "runners/dotnet/agent/survivors.h"
#include "runners/dotnet/agent/tables.h"
#include "runners/dotnet/agent/timekeeper.h"

namespace heaplight::agent::dotnet {

class TestWindow {
 public:
  enum class State : std::uint8_t {
    closed,
    /// The framework is on its way from one hook to the next.
    between_hooks,
    open,
  };

  TestWindow(const Runtime& runtime, const Tables& tables, Timekeeper& time)
      : runtime_(runtime), tables_(tables), time_(time) {}

  /// A task's end matters only once something is allocated, and the framework does that at once. So looking at each
  /// allocation is exact, and needs no hook in what completes the task.
  State state_at_allocation() {
    if (waiting_.load(std::memory_order_relaxed) != 0) notice_completed_tasks();
    return state_.load(std::memory_order_relaxed);
  }

  void begin(const TestHook& hook);
  void end(const TestHook& hook);
  /// The hook goes on until `task` has completed.
  void end_with(const TestHook& hook, std::uintptr_t task);
  /// Nothing tells when the hook is done, so it goes on until the next begins, or the process ends.
  void end_later(const TestHook& hook);
  void end_process();

  /// Call at the end of a collection.
  void follow_tasks(Survivors& survivors);

 private:
  struct Waiting {
    std::atomic<std::uintptr_t> task;  ///< 0 if this is unused.
    const TestHook* hook;
  };

  void notice_completed_tasks();
  // These need the lock.
  [[nodiscard]] bool is_task(std::uintptr_t object);
  void finish(const TestHook& hook);
  void finish(Waiting& waiting);
  void change_to(State state);

  const Runtime& runtime_;
  const Tables& tables_;
  Timekeeper& time_;
  std::atomic<State> state_ = State::closed;

  std::mutex mutex_;
  int running_ = 0;
  const TestHook* endless_ = nullptr;
  /// Cases may run in parallel. A bit is set for each entry in use.
  std::array<Waiting, 64> tasks_{};
  std::atomic<std::uint64_t> waiting_ = 0;
  ClassId task_class_{};
  std::uint32_t task_state_offset_ = 0;
};

}  // namespace heaplight::agent::dotnet
