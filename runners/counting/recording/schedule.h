// When to read the agents' memory. The first reading is early, so that symbols are read on another core
// while even a short program runs.
#pragma once

#include <algorithm>
#include <chrono>

namespace heaplight::runners {

class Schedule {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds shortest_interval{5};

  template <class Action>
  void sample_if_due(Action action) {
    constexpr int run_time_per_interval = 500;
    const Clock::time_point now = Clock::now();
    if (now < next_sample_) return;
    action();
    next_sample_ = now + std::max((now - start_) / run_time_per_interval, time_per_work * (Clock::now() - now));
  }

  template <class Action>
  void collect_if_due(Action action) {
    const Clock::time_point now = Clock::now();
    if (now < next_collection_) return;
    action();
    const Clock::duration usual = std::min<Clock::duration>(now - start_, std::chrono::milliseconds(100));
    next_collection_ =
        now + std::clamp<Clock::duration>(time_per_work * (Clock::now() - now), usual, std::chrono::seconds(2));
  }

 private:
  /// Reading takes no more than about this part of a core, however many stacks and processes there are.
  static constexpr int time_per_work = 20;

  Clock::time_point start_ = Clock::now();
  Clock::time_point next_sample_;
  Clock::time_point next_collection_;
};

}  // namespace heaplight::runners
