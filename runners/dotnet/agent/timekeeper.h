// The process's clock and timeline. In a test, the clock stands still unless something of the test goes on.
// Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "runners/counting/agent/timeline.h"
#include "runners/dotnet/agent/tables.h"
#include "runners/dotnet/agent/thread_state.h"

namespace heaplight::agent::dotnet {

class Timekeeper {
 public:
  /// The clock starts stopped.
  explicit Timekeeper(const Tables& tables);

  /// The clock runs until each call of `run_clock` has had one of `stop_clock`. Each takes a reading.
  void run_clock();
  void stop_clock();
  [[nodiscard]] bool is_running() const { return runs_ != 0; }

  /// The time that this takes is no part of the test.
  template <class Action>
  void off_the_clock(Action action) {
    change(waits_, 1);
    action();
    change(waits_, -1);
  }

  /// Adds what the thread has saved up to the live bytes and objects.
  void publish(ThreadState& thread);
  /// `changes` is how many recorded objects stand for `freed`.
  void publish_freed(managed::Amount freed, std::int64_t changes);

 private:
  void take_reading() { timeline_.take_reading_now(tables_); }
  void change(std::atomic<int>& count, int step);

  const Tables& tables_;
  Timeline timeline_{};
  std::mutex mutex_;
  std::atomic<int> runs_ = 0, waits_ = 0;
};

}  // namespace heaplight::agent::dotnet
