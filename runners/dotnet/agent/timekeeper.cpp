#include "runners/dotnet/agent/timekeeper.h"

#include <utility>

namespace heaplight::agent::dotnet {

Timekeeper::Timekeeper(const Tables& tables) : tables_(tables) {
  tables.header->clock_stopped_ns = shared::monotonic_ns();
}

void Timekeeper::run_clock() {
  std::uint64_t none = 0;
  tables_.managed.header->origin_ns.compare_exchange_strong(none, tables_.header->clock_ns());
  take_reading();
  change(runs_, 1);
}

void Timekeeper::stop_clock() {
  change(runs_, -1);
  take_reading();
}

void Timekeeper::change(std::atomic<int>& count, int step) {
  const std::scoped_lock lock(mutex_);
  count += step;
  shared::Header& header = *tables_.header;
  if (runs_ == 0 || waits_ != 0) {
    header.clock_stopped_ns = header.clock_ns();
  } else if (header.clock_stopped_ns != 0) {
    header.waited_ns = shared::monotonic_ns() - header.clock_stopped_ns;
    header.clock_stopped_ns = 0;
  }
}

void Timekeeper::publish(ThreadState& thread) {
  constexpr auto relaxed = std::memory_order_relaxed;
  shared::Header& header = *tables_.header;
  const managed::Amount added = std::exchange(thread.unpublished, {});
  const std::int64_t live = header.live_bytes.fetch_add(added.bytes, relaxed) + added.bytes;
  header.live_objects.fetch_add(added.objects, relaxed);
  // It only tells the timeline what a large movement is.
  if (live > header.peak_bytes.load(relaxed)) header.peak_bytes.store(live, relaxed);
  thread.changes_allowed = timeline_.add_changes(std::exchange(thread.unpublished_changes, 0), tables_);
}

void Timekeeper::publish_freed(managed::Amount freed, std::int64_t changes) {
  tables_.header->live_bytes -= freed.bytes;
  tables_.header->live_objects -= freed.objects;
  timeline_.add_changes(changes, tables_);
}

}  // namespace heaplight::agent::dotnet
