#include "runners/go/recording/timeline.h"

#include <unistd.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "runners/go/recording/trace_line.h"

namespace heaplight::runners::go {

void Timeline::begin(std::uint64_t clock_ns, std::uint64_t collections) {
  began_clock_ns_ = clock_ns;
  began_ns_ = latest_ns_;
  is_running_ = true;
  collections_before_ = collections;
  last_collection_ = std::numeric_limits<std::uint64_t>::max();
  first_tiny_objects_.reset();
}

void Timeline::end(std::uint64_t clock_ns, std::uint64_t collections) {
  advance_to(clock_ns);
  is_running_ = false;
  last_collection_ = collections;
}

std::uint64_t Timeline::time_of(std::uint64_t clock_ns) const {
  return began_ns_ + std::max(clock_ns, began_clock_ns_) - began_clock_ns_;
}

std::uint64_t Timeline::advance_to(std::uint64_t clock_ns) {
  if (is_running_) latest_ns_ = std::max(latest_ns_, time_of(clock_ns));
  return latest_ns_;
}

void Timeline::hear_gauges(Message gauges) {
  static const auto page_bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const Reading reading{advance_to(gauges.word()), gauges.word(), gauges.word(), gauges.word(),
                        gauges.word() * page_bytes};
  if (is_running_) readings_.push_back(reading);
  const std::uint64_t tiny_objects = gauges.word();
  if (!first_tiny_objects_) first_tiny_objects_ = tiny_objects;
  has_shared_blocks_ = has_shared_blocks_ || tiny_objects > *first_tiny_objects_;
}

void Timeline::hear_trace_line(Message trace_line) {
  auto collection = collection_of(trace_line);
  if (!collection || collection->number() <= collections_before_ || collection->number() > last_collection_) return;
  advance_to(collection->start_ns() + collection->duration_ns());
  collection->set_start_ns(std::min(time_of(collection->start_ns()), latest_ns_));
  *collections_.mutable_collections()->add_collections() = std::move(*collection);
}

void Timeline::mark(std::uint64_t clock_ns, const std::string& control) {
  records::Record record;
  advance_to(clock_ns);
  record.mutable_mark()->set_time_ns(std::min(time_of(clock_ns), latest_ns_));
  record.mutable_mark()->set_control(control);
  host_.emit(record);
}

void Timeline::emit_new() {
  const auto emit = [&](const char* name, const char* unit, const char* label, std::uint64_t Reading::* field) {
    records::Record record;
    records::Gauges& gauges = *record.mutable_gauges();
    gauges.set_name(name);
    gauges.set_unit(unit);
    gauges.set_label(label);
    for (const Reading& reading : readings_) {
      if (reading.*field == 0 || reading.*field >= no_goal_bytes) continue;
      gauges.add_times_ns(reading.time_ns);
      gauges.add_values(static_cast<std::int64_t>(reading.*field));
    }
    if (gauges.values_size() != 0) host_.emit(record);
  };
  emit("live_bytes", "bytes", "Heap in use", &Reading::heap_bytes);
  emit("heap_goal", "bytes", "Goal", &Reading::goal_bytes);
  emit("rss_bytes", "bytes", "", &Reading::resident_bytes);
  emit("live_objects", "count", "", &Reading::heap_objects);
  readings_.clear();
  if (collections_.has_collections()) host_.emit(collections_);
  collections_.Clear();
}

}  // namespace heaplight::runners::go
