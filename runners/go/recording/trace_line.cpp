#include "runners/go/recording/trace_line.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "protocol/collection_figures.h"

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

using Words = std::span<const std::uint64_t>;

/// In runtime.work, the times at which the phases began and the last ended. The three sizes of the heap follow soon.
Words from_phase_times(Words work, const records::Collection& collection) {
  for (; work.size() >= 4; work = work.subspan(1)) {
    // The line gives the start to a millisecond.
    if (work[0] - collection.start_ns() < millisecond_ns && std::ranges::is_sorted(work.first(4))) return work;
  }
  return {};
}

/// Puts the runtime's own figures in place of the line's, but only such as the line could have been printed from.
void restore_digits(records::Collection& collection, Words work, Words pace) {
  const Words times = from_phase_times(work, collection);
  if (times.size() < 9) return;
  collection.set_start_ns(times[0]);
  collection.set_duration_ns(times[3] - times[0]);
  std::size_t next = 0;
  for (auto& phase : *collection.mutable_phases()) {
    if (phase.is_part()) continue;
    phase.set_clock_ns(times[next + 1] - times[next]);
    ++next;
  }

  // Between the times and the sizes is the length of the pauses and, before Go 1.22, the time of the last one.
  const Words heap = times.subspan(times[5] >= times[0] && times[5] <= times[3] ? 6 : 5);
  // In runtime.gcController, the goal comes after the heap's size at the trigger, which is now cleared to all ones.
  const auto trigger = std::ranges::adjacent_find(pace, [&](std::uint64_t before, std::uint64_t goal) {
    return before == std::numeric_limits<std::uint64_t>::max() && goal - collection.heap_goal() < megabyte;
  });
  if (trigger == pace.end() || heap[0] - collection.heap_before() >= megabyte ||
      heap[1] - collection.heap_at_end() >= megabyte || heap[2] - collection.heap_after() >= megabyte) {
    return;
  }
  collection.set_heap_before(heap[0]);
  collection.set_heap_at_end(heap[1]);
  collection.set_heap_after(heap[2]);
  collection.set_heap_goal(trigger[1]);
  collection.clear_size_step();
}

}  // namespace

std::optional<records::Collection> collection_of(Message trace_line) {
  const std::uint64_t runtime_start_ns = trace_line.word();
  auto collection = collection_in(trace_line.text());
  if (!collection) return std::nullopt;
  collection->set_start_ns(runtime_start_ns + collection->start_ns());
  std::array<std::uint64_t, 128> work{};
  std::array<std::uint64_t, 32> pace{};
  for (std::uint64_t& word : work) word = trace_line.word();
  for (std::uint64_t& word : pace) word = trace_line.word();
  restore_digits(*collection, work, pace);
  if (collection->heap_goal() >= no_goal_bytes) collection->clear_heap_goal();
  return records::has_sound_figures(*collection) ? collection : std::nullopt;
}

}  // namespace heaplight::runners::go
