#include "runners/counting/recording/run_timeline.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {
namespace {

struct CountedMetric {
  const char* name;
  const char* unit;
  records::Metric::Kind kind;
  /// Null for a table.
  std::int64_t (*value)(const Counts&);
};

constexpr std::array<CountedMetric, 8> metrics{{
    {"alloc_space", "bytes", records::Metric::FLOW, [](const Counts& counts) { return counts.allocated_bytes; }},
    {"alloc_objects", "count", records::Metric::FLOW, [](const Counts& counts) { return counts.allocated_objects; }},
    {"inuse_space", "bytes", records::Metric::LEVEL,
     [](const Counts& counts) { return counts.allocated_bytes - counts.freed_bytes; }},
    {"inuse_objects", "count", records::Metric::LEVEL,
     [](const Counts& counts) { return counts.allocated_objects - counts.freed_objects; }},
    {"peak_space", "bytes", records::Metric::TABLE, nullptr},
    {"temporary_objects", "count", records::Metric::FLOW,
     [](const Counts& counts) { return counts.temporary_objects; }},
    {"leak_space", "bytes", records::Metric::TABLE, nullptr},
    {"leak_objects", "count", records::Metric::TABLE, nullptr},
}};
static_assert(metrics[RunTimeline::peak_metric].kind == records::Metric::TABLE);
static_assert(metrics[RunTimeline::leak_space_metric].kind == records::Metric::TABLE);
static_assert(metrics[RunTimeline::leak_objects_metric].kind == records::Metric::TABLE);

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

RunTimeline::RunTimeline(records::Header& header, Metrics known, RunHost& host)
    : host_(host), metric_count_(known == Metrics::all ? metrics.size() : peak_metric) {
  for (const CountedMetric& metric : std::span(metrics).first(metric_count_)) {
    records::Metric& declared = *header.add_metrics();
    declared.set_name(metric.name);
    declared.set_unit(metric.unit);
    declared.set_kind(metric.kind);
  }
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
  for (std::uint32_t index = 0; index < metric_count_; ++index) {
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

}  // namespace heaplight::runners
