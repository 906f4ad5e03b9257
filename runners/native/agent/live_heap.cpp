#include "runners/native/agent/live_heap.h"

#include <algorithm>

#include "runners/native/agent/process_state.h"

namespace heaplight::agent {

[[gnu::noinline]] void LiveShare::publish() {
  constexpr std::int64_t exact_changes = 10'000;
  constexpr auto relaxed = std::memory_order_relaxed;
  shared::Header& header = *process.tables.header;

  const std::int64_t live = header.live_bytes.fetch_add(bytes_, relaxed) + bytes_;
  header.live_objects.fetch_add(objects_, relaxed);
  bytes_ = objects_ = 0;
  std::int64_t peak = header.peak_bytes.load(relaxed);
  if (live > peak) {
    // Two threads can race here. Either one's peak is within the stated bound.
    peak = live;
    header.peak_bytes.store(live, relaxed);
    header.peak_generation.store(header.peak_generation.load(relaxed) + 1, relaxed);
  }

  const std::int64_t changes = changes_allowed_ - changes_left_;
  const bool was_exact = changes_ < exact_changes;
  changes_ += changes;
  const std::int64_t until_reading = process.timeline.add_changes(changes, process.tables);
  if (changes_ < exact_changes) {
    changes_left_ = changes_allowed_ = 0;
    return;
  }
  if (was_exact) ++header.threads_with_slack;
  changes_left_ = changes_allowed_ = until_reading;
  floor_ = -shared::slack_bytes;
  const bool is_alone = header.recording_threads.load(relaxed) == 1;
  ceiling_ = is_alone ? std::min(shared::slack_bytes, peak - live) : shared::slack_bytes;
}

}  // namespace heaplight::agent
