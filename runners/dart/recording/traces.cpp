#include "runners/dart/recording/traces.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {
namespace {

// The VM hands the ring out by the block, and each drain leaves the rest of one unused.
constexpr std::int64_t frames_per_slot = 32;
constexpr std::int64_t slots_per_block = 100;
constexpr std::int64_t default_ring_slots = 60'000;

constexpr std::int64_t forever_us = std::int64_t{1} << 52;
constexpr std::size_t most_births = 4'000'000;

std::int64_t slots_of(const Json& sample) {
  // The stubs take room too, and are not listed.
  constexpr std::int64_t stub_frames = 2;
  const Json& frames = field(sample, sample.contains("_codeStack") ? "_codeStack" : "stack");
  return (static_cast<std::int64_t>(frames.size()) + stub_frames + frames_per_slot - 1) / frames_per_slot;
}

std::vector<std::size_t> stack_in(const Json& sample) {
  std::vector<std::size_t> stack;
  for (const Json& index : field(sample, "stack")) {
    if (index.is_number_unsigned()) stack.push_back(index.get<std::size_t>());
  }
  return stack;
}

std::int64_t flag_number(const Json& flag_list, std::string_view name) {
  const std::string text = flag_value(flag_list, name);
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

std::string flag_value(const Json& flag_list, std::string_view name) {
  for (const Json& flag : field(flag_list, "flags")) {
    if (text_field(flag, "name") == name) return text_field(flag, "valueAsString");
  }
  return {};
}

std::int64_t ring_slots(const Json& flag_list) {
  const std::int64_t seconds = flag_number(flag_list, "sample_buffer_duration");
  const std::int64_t period_us = flag_number(flag_list, "profile_period");
  if (seconds <= 0 || period_us <= 0) return default_ring_slots;
  const std::int64_t depth = std::clamp<std::int64_t>(flag_number(flag_list, "max_profile_depth"), 2, 255);
  return seconds * (1'000'000 / period_us) * ((depth + frames_per_slot - 1) / frames_per_slot) + slots_per_block;
}

void Traces::start(std::int64_t slots) {
  ring_slots_ = slots;
  start_us_ = std::clamp<std::int64_t>(integer_field(ask_vm(vm_, "getVMTimelineMicros"), "timestamp"), 0, forever_us);
  start_ns_ = journal_.now_ns();
}

std::int64_t Traces::drain(const std::vector<Isolate*>& isolates) {
  for (Isolate* isolate : isolates) {
    if (isolate->slots_at_drain < 0) isolate->slots_at_drain = used_slots_;
  }
  std::int64_t count = 0;
  const auto emit_epochs = [&] {
    for (const auto& [end_ns, allocated] : std::exchange(epochs_, {})) journal_.emit_allocated(end_ns, allocated);
  };
  try {
    for (Isolate* isolate : isolates) count += drain(*isolate);
  } catch (...) {
    emit_epochs();
    throw;
  }
  emit_epochs();
  for (Isolate* isolate : isolates) {
    // A ring that overflowed is full of new traces, but for the CPU samples among them.
    if (used_slots_ - std::exchange(isolate->slots_at_drain, used_slots_) > ring_slots_ / 5 * 4) note_loss();
  }
  return count;
}

std::int64_t Traces::drain(Isolate& isolate) {
  const std::int64_t from_us = std::max(isolate.traces_from_us, start_us_);
  const Json reply = ask_isolate(vm_, isolate.id, "getAllocationTraces",
                                 {{"timeOriginMicros", from_us}, {"timeExtentMicros", forever_us}});
  const Json& samples = field(reply, "samples");
  auto& classes = heaps_.by_group[isolate.group].classes;
  const std::uint64_t now_ns = journal_.now_ns();
  std::map<std::pair<const HeapClass*, std::vector<std::size_t>>, std::uint32_t> sites;
  if (!samples.empty()) used_slots_ += slots_per_block;
  for (const Json& sample : samples) {
    used_slots_ += slots_of(sample);
    // The isolate answers on its own thread, so whatever it allocates next is later than all of these.
    const std::int64_t time_us = std::max(std::min(integer_field(sample, "timestamp"), forever_us), from_us);
    isolate.traces_from_us = std::max(isolate.traces_from_us, time_us + 1);

    const auto found = classes.find(fmt::format("classes/{}", integer_field(sample, "classId")));
    if (found == classes.end() || !found->second.is_traced) continue;
    HeapClass& of = found->second;
    const auto [site, is_new] = sites.try_emplace({&of, stack_in(sample)});
    if (is_new) {
      heaps_.instance_bytes(isolate, of);
      const std::uint32_t stack = stacks_.stack_of(isolate, site->first.second, field(reply, "functions"), of.id);
      site->second =
          journal_.definitions.site_of({.thread = isolate.thread, .stack = stack, .type = heaps_.type_of(of)});
      if (is_set(sample, "truncated")) {
        journal_.note(Notes::Level::info,
                      "Some stacks are deeper than Dart records, so they lack their outermost frames.",
                      "Dart keeps 128 frames, and at most 255 with --max-profile-depth, which Heaplight gives it.");
      }
    }
    const Amount one{1, of.instance_bytes};
    epochs_[epoch_end_ns(time_us, now_ns)][site->second] += one;
    of.allocated += one;
    if (!heaps_.tracing.is_shared && birth_count_++ < most_births) {
      of.births.push_back({static_cast<std::uint32_t>(integer_field(sample, "identityHashCode")), site->second});
    }
  }
  return static_cast<std::int64_t>(samples.size());
}

std::uint64_t Traces::epoch_end_ns(std::int64_t timestamp_us, std::uint64_t now_ns) const {
  const std::uint64_t step_ns = std::clamp<std::uint64_t>(now_ns / 200, 1'000'000, 500'000'000);
  const std::uint64_t time_ns = start_ns_ + static_cast<std::uint64_t>(timestamp_us - start_us_) * 1000;
  return std::min(now_ns, (time_ns / step_ns + 1) * step_ns);
}

void Traces::note_loss() {
  journal_.note(Notes::Level::undercount,
                fmt::format("The VM's buffer of about {} traces filled up between two readings, and it drops the "
                            "oldest, so allocations are probably missing.",
                            ring_slots_ / 1000 * 1000),
                heaps_.tracing.is_shared
                    ? "Let Heaplight start the program, or start it with --profiler --sample-buffer-duration=300."
                    : "Trace fewer classes, or give the VM a larger --sample-buffer-duration.");
}

}  // namespace heaplight::runners::dart
