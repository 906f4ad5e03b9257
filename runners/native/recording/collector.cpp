#include "runners/native/recording/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/native/recording/stack_resolver.h"

namespace heaplight::runners::native {

using agent::shared::Gap;

Collector::Collector(records::Header& header, bool is_test, Binaries& binaries, Notes& notes, RunHost& host)
    : is_test_(is_test),
      binaries_(binaries),
      notes_(notes),
      host_(host),
      catalog_(header.project_root(), notes),
      timeline_(header, HeapMetrics::all, host),
      leaks_(is_test, header.sample_bytes() != 0) {
  header.set_knows_types(true);
  header.set_knows_sizes(true);
}

void Collector::add_process(std::shared_ptr<const AgentMemory> memory) {
  auto site_of = [stacks = StackResolver(*memory, binaries_, catalog_)](std::uint32_t counter) mutable {
    return stacks.site_of(counter);
  };
  processes_.push_back({ProcessReader(std::move(memory), std::move(site_of)), ++totals_.processes});
}

void Collector::read_clock() {
  if (!is_test_) {
    now_ns_ = agent::shared::monotonic_ns();
    return;
  }
  for (const Process& process : processes_) {
    const AgentMemory& memory = process.reader.memory();
    if (memory.header().tests_begun == 0) continue;
    timeline_.set_origin(memory.header().test_begin_ns);
    now_ns_ = memory.clock_ns();
  }
}

bool Collector::is_on_timeline(const Process& process) const {
  const agent::shared::Header& header = process.reader.memory().header();
  return !is_test_ || header.tests_begun != 0 || header.counters != 0;
}

void Collector::sample() {
  const std::uint64_t before = now_ns_;
  read_clock();
  for (Process& process : processes_) {
    if (now_ns_ != before && is_on_timeline(process)) process.reader.sample();
  }
}

void Collector::mark(const std::string& control) {
  read_clock();
  timeline_.emit_mark(now_ns_, control);
  if (control == "stop") notes_.add_pause();
}

void Collector::collect(bool is_last) {
  // Asked first, so that what is read after it is final.
  for (Process& process : processes_) process.has_ended = is_last || process.reader.memory().is_abandoned();
  read_clock();
  for (Process& process : processes_) {
    if (is_on_timeline(process))
      timeline_.add(process.number, process.reader.read(process.has_ended ? std::optional(now_ns_) : std::nullopt));
  }
  catalog_.definitions().emit_new(host_);
  timeline_.emit();

  for (Process& process : processes_) {
    update_peak(process);
    if (process.has_ended) leaks_.add(process.reader, process.number == peak_process_);
    note_gaps(process.reader);
    if (!process.has_ended) continue;
    const agent::shared::Header& header = process.reader.memory().header();
    totals_.tests_begun += static_cast<int>(header.tests_begun);
    totals_.tests_ended += static_cast<int>(header.tests_ended);
    totals_.outsider_objects += header.outsider_objects;
  }
  std::erase_if(processes_, [](const Process& process) { return process.has_ended; });
  if (is_last) leaks_.emit(host_, notes_);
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
  table.mutable_column()->set_metric(heap_metric::peak_space);
  const agent::shared::Header& header = process.reader.memory().header();
  // Each thread's share can be off one way at the true peak, and the other way at the moment chosen.
  if (header.recording_threads > 1) table.set_error_bound(2 * agent::shared::slack_bytes * header.threads_with_slack);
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
  const auto has = [&](Gap gap) { return reader.memory().has(gap); };
  reader.note_missing_allocations(notes_);
  if (reader.is_damaged()) return;
  if (has(Gap::own_malloc)) {
    note("has an allocator linked into it that bypasses Heaplight, so what it gets from malloc is not counted",
         "Link the allocator as a shared library, or leave it out, and run again.");
  } else if (has(Gap::own_operator_new)) {
    note(
        "has its own operator new that does not call malloc, so it bypasses Heaplight and those objects are not "
        "counted",
        "Move that operator new into a shared library, or have it call malloc, and run again.");
  }
}

}  // namespace heaplight::runners::native
