#include "runners/native/recording/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners::native {
namespace {

using agent::shared::Gap;

struct NativeMetric {
  const char* name;
  const char* unit;
  records::Metric::Kind kind;
  /// Null for a table.
  std::int64_t (*value)(const Counts&);
};

constexpr std::uint32_t peak_metric = 4;
constexpr std::array<NativeMetric, 6> metrics{{
    {"alloc_space", "bytes", records::Metric::FLOW, [](const Counts& counts) { return counts.allocated_bytes; }},
    {"alloc_objects", "count", records::Metric::FLOW, [](const Counts& counts) { return counts.allocated_objects; }},
    {"inuse_space", "bytes", records::Metric::LEVEL,
     [](const Counts& counts) { return counts.allocated_bytes - counts.freed_bytes; }},
    {"inuse_objects", "count", records::Metric::LEVEL,
     [](const Counts& counts) { return counts.allocated_objects - counts.freed_objects; }},
    {"peak_space", "bytes", records::Metric::TABLE, nullptr},
    {"temporary_objects", "count", records::Metric::FLOW,
     [](const Counts& counts) { return counts.temporary_objects; }},
}};
static_assert(metrics[peak_metric].kind == records::Metric::TABLE);

}  // namespace

Collector::Collector(records::Header& header, Binaries& binaries, Notes& notes, RunHost& host)
    : binaries_(binaries), notes_(notes), host_(host), catalog_(header.project_root(), notes) {
  for (const NativeMetric& metric : metrics) {
    records::Metric& declared = *header.add_metrics();
    declared.set_name(metric.name);
    declared.set_unit(metric.unit);
    declared.set_kind(metric.kind);
  }
}

void Collector::add_process(std::shared_ptr<const AgentMemory> memory) {
  processes_.push_back({ProcessReader(std::move(memory), binaries_, catalog_), ++totals_.processes});
}

void Collector::collect(std::chrono::nanoseconds time, bool is_last) {
  std::vector<SiteChange> changes;
  for (Process& process : processes_) {
    // Asked first, so that what is read after it is final.
    process.has_ended = is_last || process.reader.memory().is_abandoned();
    process.reader.read_changes(changes);
    if (process.has_ended) process.reader.release_runtime_blocks(changes);
  }
  catalog_.emit_new(host_);
  emit_epoch(time, changes);

  for (Process& process : processes_) {
    update_peak(process);
    note_gaps(process.reader);
    if (!process.has_ended) continue;
    const agent::shared::Header& header = process.reader.memory().header();
    totals_.tests_begun += static_cast<int>(header.tests_begun);
    totals_.tests_ended += static_cast<int>(header.tests_ended);
    totals_.outsider_objects += header.outsider_objects;
  }
  std::erase_if(processes_, [](const Process& process) { return process.has_ended; });
}

void Collector::emit_epoch(std::chrono::nanoseconds time, const std::vector<SiteChange>& changes) {
  if (changes.empty()) return;
  records::Record record;
  records::Epoch& epoch = *record.mutable_epoch();
  epoch.set_end_ns(static_cast<std::uint64_t>(time.count()));
  epoch.mutable_sites()->Reserve(static_cast<int>(changes.size()));
  for (const SiteChange& change : changes) epoch.add_sites(change.site);
  for (std::uint32_t index = 0; index < metrics.size(); ++index) {
    const auto value = metrics[index].value;
    if (value == nullptr || std::ranges::all_of(changes, [&](const auto& each) { return value(each.counts) == 0; })) {
      continue;
    }
    records::Column& column = *epoch.add_columns();
    column.set_metric(index);
    column.mutable_values()->Reserve(static_cast<int>(changes.size()));
    for (const SiteChange& change : changes) column.add_values(value(change.counts));
  }
  host_.emit(record);
}

void Collector::update_peak(Process& process) {
  // A peak read while the process ran may have been torn, so the last reading always stands.
  const auto held = process.reader.read_new_peak(process.has_ended);
  if (!held) return;
  std::int64_t total = 0;
  for (const SiteBytes& share : *held) total += share.bytes;
  if (total <= peak_bytes_ && process.number != peak_process_) return;
  peak_process_ = process.number;
  peak_bytes_ = total;

  records::Record record;
  records::Table& table = *record.mutable_table();
  table.mutable_column()->set_metric(peak_metric);
  for (const SiteBytes& share : *held) {
    table.add_sites(share.site);
    table.mutable_column()->add_values(share.bytes);
  }
  host_.emit(record);
}

void Collector::note_gaps(const ProcessReader& reader) {
  const auto note = [&](std::string_view cause, const char* next_step) {
    notes_.add(Notes::Level::undercount, {fmt::format("{} {}.", reader.memory().process_name(), cause), next_step});
  };
  const auto has = [&](Gap gap) { return (reader.memory().header().gaps & static_cast<std::uint32_t>(gap)) != 0; };
  if (reader.is_damaged()) {
    note("overwrote some of the profiler's memory, so allocations are missing",
         "Look for a stray write with AddressSanitizer or Valgrind.");
    return;
  }
  if (has(Gap::own_malloc)) {
    note("has an allocator linked into it that bypasses Heaplight, so what it gets from malloc is not counted",
         "Link the allocator as a shared library, or leave it out, and run again.");
  } else if (has(Gap::own_operator_new)) {
    note(
        "has its own operator new that does not call malloc, so it bypasses Heaplight and those objects are not "
        "counted",
        "Move that operator new into a shared library, or have it call malloc, and run again.");
  }
  if (has(Gap::tables_full)) {
    note("has more distinct stacks than the agent has room for, so later ones are cut short or missing",
         "Profile a smaller part of its work, or lift its limit on address space (ulimit -v).");
  }
  if (has(Gap::out_of_memory)) {
    note("left the agent no memory, so allocations are missing", "Give it more memory and run again.");
  }
}

}  // namespace heaplight::runners::native
