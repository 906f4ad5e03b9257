#include "runners/native/recording/process_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>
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

/// A thread often gets its name after its first allocation, which is when the agent read it.
std::string current_name(std::uint32_t process_id, const shared::Thread& thread) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/task/{}/comm", process_id, thread.thread_id)), name);
  return name.empty() ? text_in(thread.name) : name;
}

}  // namespace

ProcessReader::ProcessReader(std::shared_ptr<const AgentMemory> memory, Binaries& binaries, Catalog& catalog)
    : memory_(std::move(memory)), binaries_(&binaries), catalog_(&catalog) {}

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
    if (known.site == 0) {
      if (const Place* const place = place_of(counter.node.get())) {
        known.site = catalog_->site_of(place->thread, place->stack);
        known.is_runtime_owned = place->is_runtime_owned;
      }
    }
    if (known.site == 0 || !is_plausible_step(known.reported, now)) {
      is_damaged_ = true;
      continue;
    }
    changes.push_back({known.site, difference(known.reported, now)});
    known.reported = now;
  }
}

void ProcessReader::release_runtime_blocks(std::vector<SiteChange>& changes) const {
  for (const KnownCounter& known : counters_) {
    const Counts& all = known.reported;
    if (!known.is_runtime_owned || all.allocated_objects == all.freed_objects) continue;
    changes.push_back({known.site,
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
      held.push_back({known.site, bytes});
    }
  }
  return held;
}

const ProcessReader::Place* ProcessReader::place_of(std::uint32_t node) {
  // Not recursion: a stack can be deeper than ours.
  std::vector<std::pair<std::uint32_t, shared::Node>> unresolved;
  for (std::uint32_t id = node; id >= places_.size() || places_[id].thread == 0;) {
    const auto entry = memory_->node(id);
    if (!entry) return nullptr;
    unresolved.emplace_back(id, *entry);
    id = entry->parent;
    if (id == 0) break;
  }
  if (node >= places_.size()) places_.resize(node + 1);
  for (; !unresolved.empty(); unresolved.pop_back()) {
    const auto [id, entry] = unresolved.back();
    const auto place =
        entry.parent == 0 ? root_place(entry.location) : child_place(places_[entry.parent], entry.location);
    if (!place) return nullptr;
    places_[id] = *place;
  }
  return &places_[node];
}

std::optional<ProcessReader::Place> ProcessReader::root_place(std::uint32_t thread) {
  const auto entry = memory_->thread(thread);
  if (!entry) return std::nullopt;
  const std::uint32_t process_id = memory_->process_id();
  const std::string name = memory_->is_abandoned() ? text_in(entry->name) : current_name(process_id, *entry);
  return Place{catalog_->add_thread({process_id, memory_->process_name(), entry->thread_id, name})};
}

std::optional<ProcessReader::Place> ProcessReader::child_place(Place parent, std::uint32_t location) {
  if (parent.in_allocator) return parent;
  if (location >= calls_.size() || !calls_[location]) {
    const auto address = memory_->call_at(location, *binaries_);
    if (!address) return std::nullopt;
    if (location >= calls_.size()) calls_.resize(location + 1);
    calls_[location] = catalog_->frames_of(*address);
  }
  const CallFrames& call = *calls_[location];
  const bool in_keeper = parent.in_keeper || call.keeps_its_blocks;
  // The loader calls libstdc++'s initializer, which allocates the emergency pool for exceptions.
  const bool is_runtime_start_up =
      call.binary_kind == Binary::Kind::cpp_runtime && parent.leaf_kind == Binary::Kind::loader;
  return Place{.thread = parent.thread,
               .stack = catalog_->stack_of(parent.stack, call),
               .leaf_kind = call.binary_kind,
               .in_allocator = call.enters_allocator,
               .in_keeper = in_keeper,
               .is_runtime_owned = in_keeper || is_runtime_start_up || call.binary_kind == Binary::Kind::loader};
}

}  // namespace heaplight::runners::native
