#include "daemon/profile/timeline_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "daemon/profile/record_checks.h"
#include "protocol/collection_figures.h"
#include "protocol/compaction.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {
namespace {

constexpr std::size_t most_gauges = 16;
constexpr std::size_t most_marks = 1000;
constexpr int most_phases = 16;
constexpr std::size_t most_phase_kinds = 200;

/// A reading that goes back in time is left out.
void append_readings(Gauge& gauge, const records::Gauges& record) {
  for (int i = 0; i < record.values_size(); ++i) {
    const std::size_t size = gauge.readings.size();
    if (size > 0 && record.times_ns(i) < gauge.readings[static_cast<ReadingId>(size - 1)].time_ns) continue;
    gauge.readings.add({record.times_ns(i), record.values(i)});
  }
}

void thin_readings(Gauge& gauge) {
  records::Gauges all;
  for (std::size_t i = 0; i < gauge.readings.size(); ++i) {
    all.add_times_ns(gauge.readings[static_cast<ReadingId>(i)].time_ns);
    all.add_values(gauge.readings[static_cast<ReadingId>(i)].value);
  }
  gauge.readings = {};
  append_readings(gauge, records::thinned(all));
}

/// Of a collection that has sound figures.
std::int64_t figure(std::uint64_t value) { return static_cast<std::int64_t>(value); }

Amount amount(bool is_told, std::uint64_t value) { return is_told ? Amount(figure(value)) : Amount(); }

void add_to(Amount& sum, Amount term) {
  if (const auto value = term.get()) sum = Amount(sum.get().value_or(0) + *value);
}

PhaseKindId kind_of(Collections& collections, const records::Collection::Phase& phase) {
  for (std::size_t i = 0; i < collections.phase_kinds.size(); ++i) {
    const PhaseKind& kind = collections.phase_kinds[static_cast<PhaseKindId>(i)];
    if (kind.name == phase.name() && kind.is_part == phase.is_part() && kind.is_pause == phase.is_pause()) {
      return static_cast<PhaseKindId>(i);
    }
  }
  if (collections.phase_kinds.size() == most_phase_kinds) reject("names too many phases of collections");
  return collections.phase_kinds.add({phase.name(), phase.is_part(), phase.is_pause()});
}

void add_phases(Collections& collections, const records::Collection& record, Collection& row) {
  if (record.phases_size() > most_phases) reject("has a collection with too many phases");
  row.first_phase = static_cast<PhaseId>(collections.phases.size());
  row.phase_count = static_cast<std::uint8_t>(record.phases_size());
  // A part counts only where the phase that it is a share of has not counted it already.
  bool has_counted_pause = false;
  bool has_counted_cpu = false;
  for (const records::Collection::Phase& told : record.phases()) {
    const Phase phase{amount(told.has_clock_ns(), told.clock_ns()), amount(told.has_cpu_ns(), told.cpu_ns()),
                      kind_of(collections, told)};
    collections.phases.add(phase);
    if (told.is_pause() && !(told.is_part() && has_counted_pause)) add_to(row.pause_ns, phase.clock_ns);
    if (!(told.is_part() && has_counted_cpu)) add_to(row.cpu_ns, phase.cpu_ns);
    if (told.is_part()) continue;
    has_counted_pause = told.is_pause() && told.has_clock_ns();
    has_counted_cpu = told.has_cpu_ns();
  }
}

Objects add_objects(Collections& collections, const records::Collection::Objects& record,
                    std::span<const TypeId> types) {
  if (record.type_counts_size() != record.types_size() || record.type_bytes_size() != record.types_size()) {
    reject("has a collection whose types lack their figures");
  }
  const Objects objects{figure(record.count()), figure(record.bytes()),
                        static_cast<TypeShareId>(collections.type_shares.size()),
                        static_cast<std::uint32_t>(record.types_size())};
  for (int i = 0; i < record.types_size(); ++i) {
    check_defined(record.types(i), types.size(), "type");
    collections.type_shares.add({types[record.types(i)], figure(record.type_counts(i)), figure(record.type_bytes(i))});
  }
  return objects;
}

std::size_t share_count_of(const Collections& collections, const Collection& row) {
  if (!row.fate) return 0;
  const Fate& fate = collections.fates[*row.fate];
  return std::size_t{fate.collected.share_count} + fate.survived.share_count;
}

Objects copy_objects(const Collections& from, Objects objects, Collections& into) {
  const std::span<const TypeShare> shares = from.shares_of(objects);
  objects.first_share = static_cast<TypeShareId>(into.type_shares.size());
  for (const TypeShare& share : shares) into.type_shares.add(share);
  return objects;
}

void add_collection(Profile& profile, const records::Collection& record, std::span<const TypeId> types) {
  if (!records::has_sound_figures(record)) reject("has a collection with a figure that is too large");
  Collections& collections = profile.collections;
  Collection row{.number = figure(record.number()),
                 .start_ns = figure(record.start_ns()),
                 .duration_ns = amount(record.has_duration_ns(), record.duration_ns()),
                 .heap_before = amount(record.has_heap_before(), record.heap_before()),
                 .heap_at_end = amount(record.has_heap_at_end(), record.heap_at_end()),
                 .heap_after = amount(record.has_heap_after(), record.heap_after()),
                 .heap_goal = amount(record.has_heap_goal(), record.heap_goal()),
                 .processors = amount(record.has_processors(), record.processors())};
  if (record.has_cpu_percent() && std::isfinite(record.cpu_percent())) {
    row.cpu_percent = std::clamp(record.cpu_percent(), 0.0F, 100.0F);
  }
  if (record.has_is_forced()) row.is_forced = record.is_forced();
  if (record.has_generation()) {
    if (record.generation() > std::numeric_limits<std::uint8_t>::max()) reject("has a generation that is too large");
    row.generation = static_cast<std::uint8_t>(record.generation());
  }
  if (record.has_collected() || record.has_survived()) {
    row.fate = collections.fates.add(
        {add_objects(collections, record.collected(), types), add_objects(collections, record.survived(), types)});
  }
  collections.size_step = std::max(collections.size_step, figure(record.size_step()));
  add_phases(collections, record, row);
  collections.rows.add(row);
  profile.knows_collections = true;
  profile.duration_ns = std::max(profile.duration_ns, record.start_ns() + record.duration_ns());
}

}  // namespace

void add_gauges(Profile& profile, const records::Gauges& record) {
  if (record.times_ns_size() != record.values_size()) reject("has readings without times");
  auto gauge = std::ranges::find(profile.gauges, record.name(), &Gauge::name);
  if (gauge == profile.gauges.end()) {
    if (profile.gauges.size() == most_gauges) return;
    gauge = profile.gauges.insert(gauge, {record.name(), record.unit(), record.label(), record.is_hidden()});
  }
  append_readings(*gauge, record);
  // A program that allocates nothing closes no epoch, and its run goes on all the same.
  if (record.times_ns_size() > 0) profile.duration_ns = std::max(profile.duration_ns, *record.times_ns().rbegin());
  if (gauge->readings.size() > records::most_readings) thin_readings(*gauge);
}

void add_mark(Profile& profile, const records::Mark& record) {
  // The latest says whether the run is paused, so it is the oldest that goes.
  if (profile.marks.size() == most_marks) profile.marks.erase(profile.marks.begin());
  profile.marks.push_back({record.time_ns(), record.control()});
}

void add_collections(Profile& profile, const records::Collections& record, std::span<const TypeId> types) {
  for (const records::Collection& collection : record.collections()) add_collection(profile, collection, types);
}

bool are_too_many(const Collections& collections) {
  return collections.size() > most_collections || collections.type_shares.size() > most_type_shares;
}

messages::Note drop_old_collections(Collections& collections) {
  Collections kept{.phase_kinds = collections.phase_kinds, .size_step = collections.size_step};
  std::span<const Collection> newest = collections.all();
  for (std::size_t shares = collections.type_shares.size();
       newest.size() > most_collections / 2 || shares > most_type_shares / 2; newest = newest.subspan(1)) {
    shares -= share_count_of(collections, newest.front());
  }
  for (const Collection& old : newest) {
    Collection row = old;
    row.first_phase = static_cast<PhaseId>(kept.phases.size());
    for (const Phase& phase : collections.phases_of(old)) kept.phases.add(phase);
    if (old.fate) {
      const Fate& fate = collections.fates[*old.fate];
      row.fate = kept.fates.add(
          {copy_objects(collections, fate.collected, kept), copy_objects(collections, fate.survived, kept)});
    }
    kept.rows.add(row);
  }
  collections = std::move(kept);
  return {messages::NoteLevel::warning,
          "There were too many collections to keep, so the earliest are neither listed nor counted.",
          "Record a shorter stretch to see them all."};
}

}  // namespace heaplight::profile
