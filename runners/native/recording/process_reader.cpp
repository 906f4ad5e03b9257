#include "runners/native/recording/process_reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

namespace heaplight::runners::native {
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

ProcessReader::ProcessReader(std::shared_ptr<const AgentMemory> memory, Binaries& binaries, Catalog& catalog)
    : memory_(std::move(memory)), stacks_(*memory_, binaries, catalog) {}

void ProcessReader::sample(std::uint64_t now_ns) {
  const shared::Header& header = memory_->header();
  moments_.push_back({now_ns, level(header.live_bytes), level(header.live_objects), resident_bytes()});
}

std::vector<Moment> ProcessReader::read(std::uint64_t now_ns, bool has_ended) {
  read_agent_readings(now_ns);
  Moment now{.time_ns = now_ns, .is_last = has_ended};
  read_counters(now.changes);
  now.live_bytes = level(live_bytes_);
  now.live_objects = level(live_objects_);
  if (has_ended) release_runtime_blocks(now);
  moments_.push_back(std::move(now));
  return std::exchange(moments_, {});
}

std::int64_t ProcessReader::resident_bytes() const {
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/statm", memory_->process_id())), text);
  return memory_->is_abandoned() ? 0 : shared::resident_bytes_in(text.c_str(), getpagesize());
}

void ProcessReader::read_agent_readings(std::uint64_t now_ns) {
  const std::uint32_t count = memory_->reading_count();
  track_new_counters();
  while (readings_read_ < count) {
    const shared::Reading reading = memory_->reading(++readings_read_);
    Moment moment{std::min(reading.time_ns, now_ns), level(reading.live_bytes), level(reading.live_objects),
                  level(reading.rss_bytes)};
    while (log_read_ < reading.log_size) {
      const auto logged = memory_->logged_counts(log_read_ + 1);
      if (!logged) break;
      ++log_read_;
      // Our own last reading may be ahead of this one, which is no damage.
      if (logged->counter < counters_.size()) advance(logged->counter, logged->counts, moment.changes);
    }
    moments_.push_back(std::move(moment));
  }
}

void ProcessReader::read_counters(std::vector<SiteChange>& changes) {
  // All frees are read before any allocation, so a running program never seems to free more than it has.
  track_new_counters();
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    counters_[id].freed_bytes = memory_->counter(id).freed_bytes.get();
    counters_[id].freed_objects = memory_->counter(id).freed_objects.get();
  }
  track_new_counters();
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    Counts now = memory_->counter(id).counts();
    now.freed_bytes = counters_[id].freed_bytes;
    now.freed_objects = counters_[id].freed_objects;
    if (!advance(id, now, changes)) is_damaged_ = true;
  }
}

void ProcessReader::track_new_counters() {
  counters_.resize(std::max<std::size_t>(counters_.size(), memory_->counter_count() + 1));
}

bool ProcessReader::advance(std::uint32_t id, const Counts& now, std::vector<SiteChange>& changes) {
  KnownCounter& known = counters_[id];
  if (now == known.reported) return true;
  if (!is_plausible_step(known.reported, now)) return false;
  if (known.site.id == 0) {
    const shared::Counter& counter = memory_->counter(id);
    const std::uint32_t node = counter.node.get();
    known.site = stacks_.site_of(node, counter.size.get());
  }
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

}  // namespace heaplight::runners::native
