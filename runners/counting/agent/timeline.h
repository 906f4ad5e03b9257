// Takes readings of the heap by the amount of work and not by the clock: a test can be over before the
// runner has looked once. They thin out as the work grows, and the runner's own readings take over.
// Any thread may call it. Valid when zeroed.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/shared_tables.h"

namespace heaplight::agent {

class Timeline {
 public:
  /// Takes a reading if one is due. Returns how many more allocations and frees may pass before the next call.
  std::int64_t add_changes(std::int64_t count, const SharedTables& tables);

  /// For a moment that must not be missed, such as the start or the end of a test.
  void take_reading_now(const SharedTables& tables);

 private:
  void take_reading(bool is_forced, bool has_moved, const SharedTables& tables);
  void log_counters(const SharedTables& tables);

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

}  // namespace heaplight::agent
