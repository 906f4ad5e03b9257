#include "runners/counting/recording/process_reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <tuple>
#include <utility>

namespace heaplight::runners {
namespace {

namespace shared = agent::shared;

/// No program allocates this much from one stack, and sums of such values do not overflow.
constexpr std::int64_t largest_value = std::int64_t{1} << 56;

/// A counter only rises.
bool is_plausible_step(const Counts& from, const Counts& to) {
  for (const auto member : {&Counts::allocated_bytes, &Counts::allocated_objects, &Counts::freed_bytes,
                            &Counts::freed_objects, &Counts::temporary_objects}) {
    if (to.*member < from.*member || to.*member > largest_value) return false;
  }
  return true;
}

Counts difference(const Counts& from, const Counts& to) {
  return {to.allocated_bytes - from.allocated_bytes, to.allocated_objects - from.allocated_objects,
          to.freed_bytes - from.freed_bytes, to.freed_objects - from.freed_objects,
          to.temporary_objects - from.temporary_objects};
}

/// Threads that save up their changes can take the sum a little below zero.
std::int64_t level(std::int64_t value) { return std::clamp<std::int64_t>(value, 0, largest_value); }

}  // namespace

ProcessReader::ProcessReader(std::shared_ptr<const AgentMemory> memory, SiteFinder site_of)
    : memory_(std::move(memory)), site_of_(std::move(site_of)) {}

Moment ProcessReader::look() const {
  const shared::Header& header = memory_->header();
  // Had this thread lost its core in between, the values would land at the wrong time.
  constexpr std::uint64_t longest_look_ns = 20'000;
  for (int tries_left = 3;; --tries_left) {
    Moment moment{memory_->clock_ns(), level(header.live_bytes), level(header.live_objects)};
    if (memory_->clock_ns() - moment.time_ns < longest_look_ns || tries_left == 0) return moment;
  }
}

void ProcessReader::sample() {
  Moment moment = look();
  // While the program rests, what its threads have saved up stays unpublished, and the counters knew better.
  const std::pair published(moment.live_bytes, moment.live_objects);
  if (std::exchange(published_, published) != published) known_live_ = published;
  std::tie(moment.live_bytes, moment.live_objects) = known_live_;
  moment.rss_bytes = resident_bytes();
  moments_.push_back(std::move(moment));
}

std::vector<Moment> ProcessReader::read(std::optional<std::uint64_t> end_ns) {
  // Looking up symbols takes long, so none of it may come between copying the counters and reading the clock.
  for (int rounds_left = 4; rounds_left > 0 && read_agent_readings(true); --rounds_left) {
  }
  const Moment before = look();
  copy_counters();
  Moment now = look();
  published_ = {now.live_bytes, now.live_objects};
  read_agent_readings(false);

  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    if (!advance(id, counters_[id].copied, now.changes)) is_damaged_ = true;
  }
  if (end_ns || published_ == std::pair(before.live_bytes, before.live_objects)) {
    now.live_bytes = level(live_bytes_);
    now.live_objects = level(live_objects_);
  }
  known_live_ = {now.live_bytes, now.live_objects};
  if (end_ns) {
    now.time_ns = *end_ns;
    now.is_last = true;
    for (Moment& moment : moments_) moment.time_ns = std::min(moment.time_ns, *end_ns);
    release_runtime_blocks(now);
  }
  moments_.push_back(std::move(now));
  return std::exchange(moments_, {});
}

std::int64_t ProcessReader::resident_bytes() const {
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/statm", memory_->process_id())), text);
  return memory_->is_abandoned() ? 0 : shared::resident_bytes_in(text.c_str(), getpagesize());
}

bool ProcessReader::read_agent_readings(bool with_epochs) {
  const std::uint32_t count = memory_->reading_count();
  if (readings_read_ >= count) return false;
  const std::uint64_t now_ns = shared::monotonic_ns();
  if (with_epochs) track_new_counters();
  while (readings_read_ < count) {
    const shared::Reading reading = memory_->reading(++readings_read_);
    Moment moment{std::min(reading.time_ns, now_ns), level(reading.live_bytes), level(reading.live_objects),
                  level(reading.rss_bytes)};
    while (with_epochs && log_read_ < reading.log_size) {
      const auto logged = memory_->logged_counts(log_read_ + 1);
      if (!logged) break;
      ++log_read_;
      // Our own last copy may be ahead of this one, which is no damage.
      if (logged->counter < counters_.size()) advance(logged->counter, logged->counts, moment.changes);
    }
    moments_.push_back(std::move(moment));
  }
  return true;
}

void ProcessReader::copy_counters() {
  // All frees are read before any allocation, so a running program never seems to free more than it has.
  track_new_counters();
  for (std::uint32_t id = 1; id < counters_.size(); ++id) counters_[id].copied = memory_->counter(id).counts();
  track_new_counters();
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    counters_[id].copied.allocated_bytes = memory_->counter(id).allocated_bytes.get();
    counters_[id].copied.allocated_objects = memory_->counter(id).allocated_objects.get();
  }
}

void ProcessReader::track_new_counters() {
  counters_.resize(std::max<std::size_t>(counters_.size(), memory_->counter_count() + 1));
}

bool ProcessReader::advance(std::uint32_t id, const Counts& now, std::vector<SiteChange>& changes) {
  KnownCounter& known = counters_[id];
  if (now == known.reported) return true;
  if (!is_plausible_step(known.reported, now)) return false;
  if (known.site.id == 0) known.site = site_of_(id);
  if (known.site.id == 0) return false;
  const Counts change = difference(known.reported, now);
  changes.push_back({known.site.id, change});
  known.reported = now;
  live_bytes_ = std::clamp(live_bytes_ + change.allocated_bytes - change.freed_bytes, -largest_value, largest_value);
  live_objects_ =
      std::clamp(live_objects_ + change.allocated_objects - change.freed_objects, -largest_value, largest_value);
  return true;
}

void ProcessReader::release_runtime_blocks(Moment& end) const {
  for (const KnownCounter& known : counters_) {
    const Counts& all = known.reported;
    if (!known.site.is_runtime_owned || all.allocated_objects == all.freed_objects) continue;
    const Counts released{.freed_bytes = all.allocated_bytes - all.freed_bytes,
                          .freed_objects = all.allocated_objects - all.freed_objects};
    end.changes.push_back({known.site.id, released});
    end.live_bytes = level(end.live_bytes - released.freed_bytes);
    end.live_objects = level(end.live_objects - released.freed_objects);
  }
}

std::optional<std::vector<SiteBytes>> ProcessReader::read_new_peak(bool even_if_not_new) {
  const std::uint32_t generation = memory_->header().peak_generation;
  if (std::exchange(peak_generation_, generation) == generation && !even_if_not_new) return std::nullopt;
  std::vector<SiteBytes> held;
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    const KnownCounter& known = counters_[id];
    const shared::Counter& counter = memory_->counter(id);
    const std::int64_t bytes = counter.peak_generation.get() == generation
                                   ? counter.bytes_at_peak.get()
                                   : known.reported.allocated_bytes - known.reported.freed_bytes;
    // A thread that frees another's blocks has a negative share of their site.
    if (bytes != 0 && bytes >= -known.reported.freed_bytes && bytes <= known.reported.allocated_bytes) {
      held.push_back({known.site.id, bytes});
    }
  }
  return held;
}

std::vector<SiteLoss> ProcessReader::read_losses() {
  std::vector<SiteLoss> losses;
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    const KnownCounter& known = counters_[id];
    const shared::Lost lost = memory_->lost(id);
    if (lost.objects == 0 || known.site.is_runtime_owned) continue;
    if (lost.objects < 0 || lost.objects > known.reported.allocated_objects || lost.bytes < 0 ||
        lost.bytes > known.reported.allocated_bytes) {
      is_damaged_ = true;
    } else {
      losses.push_back({known.site.id, lost});
    }
  }
  return losses;
}

shared::Lost ProcessReader::left_in_use() const {
  Moment end{.live_bytes = level(live_bytes_), .live_objects = level(live_objects_)};
  release_runtime_blocks(end);
  return {end.live_bytes, end.live_objects};
}

void ProcessReader::note_missing_allocations(Notes& notes) const {
  const auto note = [&](std::string_view cause, const char* next_step) {
    notes.add(Notes::Level::undercount, {fmt::format("{} {}.", memory_->process_name(), cause), next_step});
  };
  if (is_damaged_) {
    note("overwrote some of the profiler's memory, so allocations are missing",
         "Look for a stray write with AddressSanitizer or Valgrind.");
    return;
  }
  if (memory_->has(shared::Gap::tables_full)) {
    note("has more distinct stacks than the agent has room for, so later ones are cut short or missing",
         "Profile a smaller part of its work, or lift its limit on address space (ulimit -v).");
  }
  if (memory_->has(shared::Gap::out_of_memory)) {
    note("left the agent no memory, so allocations are missing", "Give it more memory and run again.");
  }
}

}  // namespace heaplight::runners
