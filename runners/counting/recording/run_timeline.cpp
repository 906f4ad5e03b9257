#include "runners/counting/recording/run_timeline.h"

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {
namespace {

struct CountedMetric {
  std::uint32_t index;
  std::int64_t (*value)(const Counts&);
};

constexpr std::array<CountedMetric, 5> counted_metrics{{
    {heap_metric::alloc_space, [](const Counts& counts) { return counts.allocated_bytes; }},
    {heap_metric::alloc_objects, [](const Counts& counts) { return counts.allocated_objects; }},
    {heap_metric::inuse_space, [](const Counts& counts) { return counts.allocated_bytes - counts.freed_bytes; }},
    {heap_metric::inuse_objects, [](const Counts& counts) { return counts.allocated_objects - counts.freed_objects; }},
    {heap_metric::temporary_objects, [](const Counts& counts) { return counts.temporary_objects; }},
}};

records::Record new_gauges(const char* name, const char* unit) {
  records::Record record;
  record.mutable_gauges()->set_name(name);
  record.mutable_gauges()->set_unit(unit);
  return record;
}

/// A later reading at the same time replaces the earlier.
void add_reading(records::Record& record, std::uint64_t time_ns, std::int64_t value) {
  records::Gauges& gauges = *record.mutable_gauges();
  if (const int last = gauges.times_ns_size() - 1; last >= 0 && gauges.times_ns(last) == time_ns) {
    gauges.set_values(last, value);
    return;
  }
  gauges.add_times_ns(time_ns);
  gauges.add_values(value);
}

}  // namespace

RunTimeline::RunTimeline(records::Header& header, HeapMetrics known, RunHost& host) : host_(host), known_(known) {
  declare_heap_metrics(header, known);
}

std::uint64_t RunTimeline::since_origin(std::uint64_t clock_ns) const {
  return std::max(latest_ns_, origin_ns_ && clock_ns > *origin_ns_ ? clock_ns - *origin_ns_ : 0);
}

void RunTimeline::add(int process, std::vector<Moment> moments) {
  for (Moment& moment : moments) pending_.emplace_back(process, std::move(moment));
}

void RunTimeline::emit() {
  std::ranges::stable_sort(pending_, {}, [](const auto& entry) { return entry.second.time_ns; });
  if (!pending_.empty()) set_origin(pending_.front().second.time_ns);
  std::array gauges{new_gauges("live_bytes", "bytes"), new_gauges("live_objects", "count"),
                    new_gauges("rss_bytes", "bytes")};
  std::vector<SiteChange> changes;
  for (auto entry = pending_.begin(); entry != pending_.end(); ++entry) {
    auto& [process, moment] = *entry;
    latest_ns_ = since_origin(moment.time_ns);
    Level& level = levels_[process];
    sum_.live_bytes += moment.live_bytes - std::exchange(level.live_bytes, moment.live_bytes);
    sum_.live_objects += moment.live_objects - std::exchange(level.live_objects, moment.live_objects);
    add_reading(gauges[0], latest_ns_, sum_.live_bytes);
    add_reading(gauges[1], latest_ns_, sum_.live_objects);
    if (moment.rss_bytes != 0) {
      sum_.rss_bytes += moment.rss_bytes - std::exchange(level.rss_bytes, moment.rss_bytes);
      add_reading(gauges[2], latest_ns_, sum_.rss_bytes);
    }
    // What it left in use stays, as it does in the metrics. Its pages are gone.
    if (moment.is_last) {
      sum_.rss_bytes -= level.rss_bytes;
      levels_.erase(process);
    }

    changes.insert(changes.end(), moment.changes.begin(), moment.changes.end());
    if (std::next(entry) != pending_.end() && since_origin(std::next(entry)->second.time_ns) == latest_ns_) continue;
    emit_epoch(latest_ns_, changes);
    changes.clear();
  }
  pending_.clear();
  for (const records::Record& record : gauges) {
    if (record.gauges().values_size() != 0) host_.emit(record);
  }
}

void RunTimeline::emit_mark(std::uint64_t clock_ns, const std::string& control) {
  records::Record record;
  record.mutable_mark()->set_time_ns(since_origin(clock_ns));
  record.mutable_mark()->set_control(control);
  host_.emit(record);
}

void RunTimeline::emit_epoch(std::uint64_t end_ns, const std::vector<SiteChange>& changes) {
  if (changes.empty()) return;
  records::Record record;
  records::Epoch& epoch = *record.mutable_epoch();
  epoch.set_end_ns(end_ns);
  epoch.mutable_sites()->Reserve(static_cast<int>(changes.size()));
  for (const SiteChange& change : changes) epoch.add_sites(change.site);
  for (const CountedMetric& metric : counted_metrics) {
    if (metric.index == heap_metric::temporary_objects && known_ != HeapMetrics::all) continue;
    if (std::ranges::all_of(changes, [&](const auto& each) { return metric.value(each.counts) == 0; })) continue;
    records::Column& column = *epoch.add_columns();
    column.set_metric(metric.index);
    column.mutable_values()->Reserve(static_cast<int>(changes.size()));
    for (const SiteChange& change : changes) column.add_values(metric.value(change.counts));
  }
  host_.emit(record);
}

}  // namespace heaplight::runners
