#include "runners/counting/agent/timeline.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "runners/counting/agent/lock.h"

namespace heaplight::agent {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

// A reading or an epoch is due when the work so far has grown by one part in this many.
constexpr std::int64_t work_per_reading = 128;
constexpr std::int64_t work_per_epoch = 16;
// A reading is also due when the live bytes have moved by one part of the peak in this many.
constexpr std::int64_t peak_per_reading = 64;
constexpr std::uint32_t most_epochs_for_movement = 48;
constexpr std::uint32_t most_rss_readings = 64;
constexpr std::uint64_t rss_interval_ns = 200'000;

/// 0 if unknown.
std::int64_t resident_bytes() {
  const KeepErrno keep;
  const long file = syscall(SYS_openat, AT_FDCWD, "/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  std::array<char, 64> text{};
  syscall(SYS_read, file, text.data(), text.size() - 1);
  syscall(SYS_close, file);
  return shared::resident_bytes_in(text.data(), getpagesize());
}

}  // namespace

std::int64_t Timeline::add_changes(std::int64_t count, const SharedTables& tables) {
  const shared::Header& header = *tables.header;
  const std::int64_t changes = changes_.fetch_add(count, relaxed) + count;
  const std::int64_t movement = std::abs(header.live_bytes.load(relaxed) - last_bytes_.load(relaxed));
  const bool has_moved = movement > header.peak_bytes.load(relaxed) / peak_per_reading && !is_half_full_.load(relaxed);
  const bool is_due = count != 0 && changes >= next_reading_.load(relaxed);
  if ((is_due || has_moved) && pthread_mutex_trylock(&mutex_) == 0) {
    take_reading(false, has_moved, tables);
    pthread_mutex_unlock(&mutex_);
  }
  // The runner reads the live objects too, which would otherwise go stale in a long run.
  constexpr std::int64_t most_unpublished_changes = 4096;
  return std::clamp<std::int64_t>(next_reading_.load(relaxed) - changes, 0, most_unpublished_changes);
}

void Timeline::take_reading_now(const SharedTables& tables) {
  const Locked locked(mutex_);
  take_reading(true, true, tables);
}

void Timeline::take_reading(bool is_forced, bool has_moved, const SharedTables& tables) {
  shared::Header& header = *tables.header;
  const std::int64_t changes = changes_.load(relaxed);
  const std::uint32_t id = header.readings.load(relaxed) + 1;
  if (changes >= next_reading_) next_reading_ = changes + 1 + changes / work_per_reading;
  if (!tables.readings.holds(id)) return;
  is_half_full_ = id > tables.readings.capacity / 2;

  shared::Reading& reading = tables.readings[id];
  reading = {header.clock_ns(), header.live_bytes.load(relaxed), header.live_objects.load(relaxed)};
  last_bytes_ = reading.live_bytes;
  if (rss_readings_ < most_rss_readings && (is_forced || reading.time_ns >= next_rss_ns_)) {
    reading.rss_bytes = resident_bytes();
    next_rss_ns_ = reading.time_ns + rss_interval_ns;
    ++rss_readings_;
  }
  if (changes >= next_epoch_) {
    next_epoch_ = changes + 1 + changes / work_per_epoch;
    log_counters(tables);
  } else if (has_moved && epochs_for_movement_ < most_epochs_for_movement) {
    ++epochs_for_movement_;
    log_counters(tables);
  }
  reading.log_size = log_size_;
  header.readings.store(id, std::memory_order_release);
}

void Timeline::log_counters(const SharedTables& tables) {
  const std::uint32_t count = std::min(tables.header->counters.load(), tables.counters.capacity - 1);
  // An epoch is logged whole or not at all, and the work on all of them is bounded.
  constexpr std::uint32_t most_scans = 200'000;
  if (counters_scanned_ + count > most_scans || !tables.log.holds(log_size_ + count) || !logged_.reserve(count + 1)) {
    return;
  }
  counters_scanned_ += count;
  logged_.resize(count + 1);
  for (std::uint32_t id = 1; id <= count; ++id) {
    const shared::Counts counts = tables.counters[id].counts();
    const std::int64_t changes = counts.allocated_objects + counts.freed_objects;
    if (changes == logged_[id]) continue;
    logged_[id] = changes;
    tables.log[++log_size_] = {id, counts};
  }
}

}  // namespace heaplight::agent
