#include "runners/dotnet/recording/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "protocol/collection_figures.h"
#include "protocol/run.pb.h"

namespace heaplight::runners::dotnet {
namespace {

bool is_plausible(managed::Amount amount) {
  constexpr std::int64_t largest = std::int64_t{1} << 56;
  return amount.objects >= 0 && amount.objects <= amount.bytes && amount.bytes <= largest;
}

void fill(records::Collection::Objects& record, const managed::Objects& objects, Catalog& catalog) {
  record.set_count(objects.all.objects);
  record.set_bytes(objects.all.bytes);
  // After an unload, two of the agent's types can be one of ours.
  std::map<std::uint32_t, managed::Amount> by_type;
  for (const auto& [type, amount] : objects.types) {
    const std::uint32_t id = catalog.type_of(type);
    if (id == 0 || !is_plausible(amount)) continue;
    by_type[id].objects += amount.objects;
    by_type[id].bytes += amount.bytes;
  }
  for (const auto& [type, amount] : by_type) {
    record.add_types(type);
    record.add_type_counts(amount.objects);
    record.add_type_bytes(amount.bytes);
  }
}

}  // namespace

Collector::Collector(std::shared_ptr<const ManagedMemory> memory, RunTimeline& timeline, Notes& notes, RunHost& host)
    : memory_(std::move(memory)),
      timeline_(timeline),
      notes_(notes),
      host_(host),
      modules_(*memory_),
      catalog_(*memory_, modules_, definitions_),
      stacks_(*memory_, catalog_, definitions_),
      reader_(memory_, [this](std::uint32_t counter) { return ResolvedSite{stacks_.site_of(counter)}; }),
      origin_ns_(memory_->managed_header().origin_ns),
      now_ns_(memory_->clock_ns()) {
  timeline_.set_origin(origin_ns_);
}

void Collector::sample() {
  if (has_ended_ || memory_->is_abandoned()) return;
  if (std::exchange(now_ns_, memory_->clock_ns()) != now_ns_) reader_.sample();
}

void Collector::collect(bool is_last) {
  if (has_ended_) return;
  // Asked first, so that what is read after it is final.
  has_ended_ = is_last || memory_->is_abandoned();
  now_ns_ = memory_->clock_ns();
  timeline_.add(1, reader_.read(has_ended_ ? std::optional(now_ns_) : std::nullopt));
  definitions_.emit_new(host_);
  timeline_.emit();
  emit_collections();
  note_modules();
  reader_.note_missing_allocations(notes_);
  if (memory_->has(agent::shared::Gap::silent_allocator)) {
    notes_.add(Notes::Level::undercount,
               {"This runtime makes some boxes and delegates without telling a profiler, so those are not counted.",
                "Run on another version of .NET, or look for a newer Heaplight."});
  }
  if (has_ended_) note_garbage();
}

void Collector::emit_collections() {
  records::Record record;
  const std::uint64_t end_ns = memory_->clock_ns();
  for (const managed::Collection& each : memory_->collections_from(next_collection_)) {
    const bool is_in_order =
        !last_collection_ || (each.number > last_collection_->number && each.start_ns >= last_collection_->start_ns);
    const bool is_on_timeline = each.start_ns >= origin_ns_ && each.start_ns <= end_ns && each.duration_ns <= end_ns;
    if (!is_in_order || !is_on_timeline || !is_plausible(each.collected.all) || !is_plausible(each.survived.all))
      continue;
    records::Collection collection;
    collection.set_number(each.number);
    collection.set_start_ns(each.start_ns - origin_ns_);
    collection.set_duration_ns(each.duration_ns);
    collection.set_heap_before(each.heap_before);
    collection.set_heap_after(each.heap_after);
    collection.set_generation(std::min(each.generation, managed::oldest_generation));
    collection.set_is_forced(each.is_forced != 0);
    records::Collection::Phase& pause = *collection.add_phases();
    pause.set_name("Pause");
    pause.set_clock_ns(each.duration_ns);
    pause.set_is_pause(true);
    fill(*collection.mutable_collected(), each.collected, catalog_);
    fill(*collection.mutable_survived(), each.survived, catalog_);
    if (!records::has_sound_figures(collection)) continue;
    last_collection_ = each;
    *record.mutable_collections()->add_collections() = std::move(collection);
  }
  definitions_.emit_new(host_);
  if (record.has_collections()) host_.emit(record);
}

void Collector::note_modules() {
  bool has_lines = false;
  const LoadedModule* without_lines = nullptr;
  for (const auto& [id, module] : modules_.all()) {
    if (module.origin != Origin::user) continue;
    if (module.has_file() && !module.assembly) {
      notes_.add(Notes::Level::warning,
                 {fmt::format("{} was removed or rebuilt during the run, so its frames have no lines.", module.path),
                  "Run again once it stays in place."});
    } else if (!module.assembly || !module.assembly->has_lines()) {
      if (without_lines == nullptr) without_lines = &module;
    } else {
      has_lines = true;
      if (!module.assembly->is_optimized()) continue;
      notes_.add(Notes::Level::info,
                 {"This build is optimized, so lines are approximate, and an inlined method counts as its caller.",
                  "Profile a Debug build for exact lines."});
    }
  }
  // Packages seldom come with lines, so only a program that has none at all is worth a word.
  if (!has_ended_ || has_lines || without_lines == nullptr) return;
  notes_.add(Notes::Level::warning,
             {fmt::format("{} has no portable PDB that Heaplight can find, so its frames have no source lines.",
                          without_lines->path),
              "Build it with DebugType portable or embedded, not as a single file, and keep the PDB beside it."});
}

void Collector::note_garbage() {
  const std::int64_t in_use = reader_.left_in_use().objects;
  const bool was_full = last_collection_ && last_collection_->generation == managed::oldest_generation;
  const std::int64_t unsure = in_use - (was_full ? last_collection_->survived.all.objects : 0);
  if (unsure <= 0) return;
  const char* const next_step = "In-use values are exact when it returns from Main or calls Environment.Exit.";
  if (was_full && last_collection_->is_forced != 0) {
    notes_.add(
        Notes::Level::info,
        {fmt::format(
             "The process made {} object{} after its last collection, so in-use values may include that much garbage.",
             unsure, unsure == 1 ? "" : "s"),
         next_step});
  } else {
    notes_.add(Notes::Level::warning,
               {"The process ended without a final collection, so in-use values include garbage.", next_step});
  }
}

}  // namespace heaplight::runners::dotnet
