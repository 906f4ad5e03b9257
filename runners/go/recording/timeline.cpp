#include "runners/go/recording/timeline.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <string_view>

namespace heaplight::runners::go {
namespace {

constexpr std::uint64_t megabyte = 1 << 20;
constexpr std::uint64_t millisecond_ns = 1'000'000;

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  const char* const end = std::to_address(text.end());
  for (const char* at = std::to_address(text.begin()); at != end;) {
    if (*at < '0' || *at > '9') {
      ++at;
    } else {
      at = std::from_chars(at, end, numbers.emplace_back(), std::chars_format::fixed).ptr;
    }
  }
  return numbers;
}

std::uint64_t scaled(double number, std::uint64_t unit) {
  return static_cast<std::uint64_t>(std::llround(number * static_cast<double>(unit)));
}

/// Its start is counted from the runtime's. The line is such as this, and never torn:
/// gc 9 @0.058s 11%: 0.063+1.5+0.002 ms clock, 0.12+0/0.26/2.5+0.005 ms cpu, 7->7->3 MB, 14 MB goal, …, 2 P (forced)
std::optional<records::Collection> collection_in(std::string_view line) {
  constexpr std::size_t clock = 3, cpu = 6, heap = 11, goal = 14;
  const std::vector<double> numbers = numbers_in(line);
  if (numbers.size() < goal + 2) return std::nullopt;
  const auto ns = [&](std::size_t index) { return scaled(numbers[index], millisecond_ns); };

  records::Collection collection;
  collection.set_number(scaled(numbers[0], 1));
  collection.set_start_ns(scaled(numbers[1], 1000 * millisecond_ns));
  collection.set_cpu_percent(static_cast<float>(numbers[2]));
  collection.set_duration_ns(ns(clock) + ns(clock + 1) + ns(clock + 2));
  const auto add_phase = [&](const char* name, std::optional<std::uint64_t> clock_ns, std::uint64_t cpu_ns) {
    records::Collection::Phase* phase = collection.add_phases();
    phase->set_name(name);
    if (clock_ns) phase->set_clock_ns(*clock_ns);
    phase->set_cpu_ns(cpu_ns);
    phase->set_is_part(!clock_ns);
    return phase;
  };
  add_phase("Sweep termination", ns(clock), ns(cpu))->set_is_pause(true);
  add_phase("Mark and scan", ns(clock + 1), ns(cpu + 1) + ns(cpu + 2) + ns(cpu + 3));
  add_phase("Assist", std::nullopt, ns(cpu + 1));
  add_phase("Background", std::nullopt, ns(cpu + 2));
  add_phase("Idle", std::nullopt, ns(cpu + 3));
  add_phase("Mark termination", ns(clock + 2), ns(cpu + 4))->set_is_pause(true);
  collection.set_heap_before(scaled(numbers[heap], megabyte));
  collection.set_heap_at_end(scaled(numbers[heap + 1], megabyte));
  collection.set_heap_after(scaled(numbers[heap + 2], megabyte));
  collection.set_heap_goal(scaled(numbers[goal], megabyte));
  collection.set_size_step(megabyte);
  collection.set_processors(static_cast<std::uint32_t>(scaled(numbers.back(), 1)));
  collection.set_is_forced(line.find("(forced)") != std::string_view::npos);
  return collection;
}

}  // namespace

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
  const std::uint64_t printed_ns = trace_line.word();
  const std::uint64_t runtime_start_ns = trace_line.word();
  auto collection = collection_in(trace_line.text());
  if (!collection || collection->number() <= collections_before_ || collection->number() > last_collection_) return;
  // The line rounds its start down to a millisecond, and is printed soon after the end.
  const std::uint64_t earliest_ns = runtime_start_ns + collection->start_ns();
  const std::uint64_t start_ns =
      std::min(std::max(printed_ns - collection->duration_ns(), earliest_ns), earliest_ns + millisecond_ns);
  advance_to(printed_ns);
  collection->set_start_ns(std::min(time_of(start_ns), latest_ns_));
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
    // With GOGC=off the goal is as high as a number goes.
    constexpr std::uint64_t no_goal = std::uint64_t{1} << 50;
    records::Record record;
    records::Gauges& gauges = *record.mutable_gauges();
    gauges.set_name(name);
    gauges.set_unit(unit);
    gauges.set_label(label);
    for (const Reading& reading : readings_) {
      if (reading.*field == 0 || reading.*field >= no_goal) continue;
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
