#include "runners/dart/recording/journal.h"

#include <algorithm>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/emitting/header.h"

namespace heaplight::runners::dart {

void declare_run(records::Header& header) {
  declare_heap_metrics(header, HeapMetrics::allocated_and_in_use);
  for (const char* control : {"snapshot", "reset", "collect"}) header.add_controls(control);
  header.set_sample_bytes(0);
  header.set_knows_types(true);
  header.set_knows_collections(true);
  header.set_takes_censuses(true);
  header.set_knows_instances(true);
}

void Journal::start_clock() {
  if (!start_) start_ = Clock::now();
}

std::uint64_t Journal::now_ns() const { return start_ ? std::chrono::nanoseconds(Clock::now() - *start_).count() : 0; }

std::uint32_t Journal::add_thread(std::int64_t process, const std::string& name) {
  records::Thread thread;
  thread.set_process_id(static_cast<std::uint32_t>(process));
  thread.set_process_name("dart");
  // An isolate moves between the system's threads, and its own number is too long.
  thread.set_thread_id(++thread_count_);
  thread.set_name(name);
  const std::uint32_t id = definitions.add(std::move(thread));
  definitions.emit_new(host_);
  return id;
}

void Journal::emit_allocated(std::uint64_t end_ns, const AmountBySite& allocated) {
  emit_epoch(end_ns, allocated, heap_metric::alloc_space);
}

void Journal::emit_in_use(std::uint64_t end_ns, AmountBySite in_use) {
  AmountBySite changes = in_use;
  for (const auto& [site, before] : in_use_) changes[site] = changes[site] - before;
  std::erase_if(changes, [](const auto& change) { return change.second == Amount{}; });
  in_use_ = std::move(in_use);
  emit_epoch(end_ns, changes, heap_metric::inuse_space);
}

void Journal::emit(const records::Record& record) {
  definitions.emit_new(host_);
  host_.emit(record);
}

void Journal::note(Notes::Level level, std::string cause, std::string next_step) {
  notes_.add(level, {std::move(cause), std::move(next_step)});
  notes_.emit_new(host_);
}

void Journal::emit_epoch(std::uint64_t end_ns, const AmountBySite& changes, std::uint32_t first_metric) {
  records::Record record;
  records::Epoch& epoch = *record.mutable_epoch();
  epoch_end_ns_ = std::max(epoch_end_ns_, end_ns);
  epoch.set_end_ns(epoch_end_ns_);
  records::Column& bytes = *epoch.add_columns();
  records::Column& objects = *epoch.add_columns();
  bytes.set_metric(first_metric);
  objects.set_metric(first_metric + 1);
  for (const auto& [site, change] : changes) {
    epoch.add_sites(site);
    bytes.add_values(change.bytes);
    objects.add_values(change.objects);
  }
  emit(record);
}

}  // namespace heaplight::runners::dart
