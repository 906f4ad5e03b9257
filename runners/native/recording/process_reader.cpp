#include "runners/native/recording/process_reader.h"

#include <algorithm>
#include <utility>

namespace heaplight::runners::native {
namespace {

namespace shared = agent::shared;

/// A counter only rises, and no program allocates an exbibyte from one stack.
bool is_plausible_step(const Counts& from, const Counts& to) {
  constexpr std::int64_t most = std::int64_t{1} << 60;
  for (const auto member : {&Counts::allocated_bytes, &Counts::allocated_objects, &Counts::freed_bytes,
                            &Counts::freed_objects, &Counts::temporary_objects}) {
    if (to.*member < from.*member || to.*member > most) return false;
  }
  return true;
}

Counts difference(const Counts& from, const Counts& to) {
  return {to.allocated_bytes - from.allocated_bytes, to.allocated_objects - from.allocated_objects,
          to.freed_bytes - from.freed_bytes, to.freed_objects - from.freed_objects,
          to.temporary_objects - from.temporary_objects};
}

}  // namespace

ProcessReader::ProcessReader(std::shared_ptr<const AgentMemory> memory, Binaries& binaries, Catalog& catalog)
    : memory_(std::move(memory)), stacks_(*memory_, binaries, catalog) {}

void ProcessReader::read_changes(std::vector<SiteChange>& changes) {
  // All frees are read before any allocation, so a running program never seems to free more than it has.
  counters_.resize(std::max<std::size_t>(counters_.size(), memory_->counter_count() + 1));
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    counters_[id].freed_bytes = memory_->counter(id).freed_bytes.get();
    counters_[id].freed_objects = memory_->counter(id).freed_objects.get();
  }
  counters_.resize(std::max<std::size_t>(counters_.size(), memory_->counter_count() + 1));
  for (std::uint32_t id = 1; id < counters_.size(); ++id) {
    const shared::Counter& counter = memory_->counter(id);
    KnownCounter& known = counters_[id];
    const std::int64_t temporary_objects = counter.temporary_objects.get();
    const Counts now{counter.allocated_bytes.get(), counter.allocated_objects.get(), known.freed_bytes,
                     known.freed_objects, temporary_objects};
    if (now == known.reported) continue;
    if (known.site.id == 0) known.site = stacks_.site_of(counter.node.get());
    if (known.site.id == 0 || !is_plausible_step(known.reported, now)) {
      is_damaged_ = true;
      continue;
    }
    changes.push_back({known.site.id, difference(known.reported, now)});
    known.reported = now;
  }
}

void ProcessReader::release_runtime_blocks(std::vector<SiteChange>& changes) const {
  for (const KnownCounter& known : counters_) {
    const Counts& all = known.reported;
    if (!known.site.is_runtime_owned || all.allocated_objects == all.freed_objects) continue;
    changes.push_back({known.site.id,
                       {.freed_bytes = all.allocated_bytes - all.freed_bytes,
                        .freed_objects = all.allocated_objects - all.freed_objects}});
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
