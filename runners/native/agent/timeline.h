// Takes readings of the heap by the amount of work and not by the clock: a test can be over before the
// runner has looked once. They thin out as the work grows, and the runner's own readings take over.
// Any thread may call it. Valid when zeroed.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "runners/native/agent/pages.h"

namespace heaplight::agent {

class Timeline {
 public:
  /// Takes a reading if one is due. Returns how many more allocations and frees may pass before the next call.
  std::int64_t add_changes(std::int64_t count);

  /// For the start and the end of a test.
  void take_reading_now();

 private:
  void take_reading(bool is_forced, bool has_moved);
  void log_counters();

  std::atomic<std::int64_t> changes_;
  std::atomic<std::int64_t> next_reading_;
  std::atomic<std::int64_t> last_bytes_;
  std::atomic<bool> is_half_full_;

  pthread_mutex_t mutex_{};
  std::int64_t next_epoch_ = 0;
  std::uint32_t epochs_for_movement_ = 0;
  std::uint32_t counters_scanned_ = 0;
  std::uint32_t log_size_ = 0;
  std::uint32_t rss_readings_ = 0;
  std::uint64_t next_rss_ns_ = 0;
  /// By counter: its allocations and frees when it was last logged.
  PageVector<std::int64_t> logged_;
};

/// While this lasts, the process waits for the runner and its clock stands still.
class ClockStopped {
 public:
  ClockStopped();
  ~ClockStopped();
  ClockStopped(const ClockStopped&) = delete;
  ClockStopped& operator=(const ClockStopped&) = delete;
};

/// Call on attaching: a forked child's clock goes on from its parent's.
void start_clock();

}  // namespace heaplight::agent
