#include "daemon/workspace/monitor/polled_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "daemon/formats/imported_records.h"
#include "protocol/error.h"
#include "protocol/run.pb.h"

namespace heaplight::workspace {
namespace {

using formats::ImportedProfile;
using records::Record;

std::vector<std::string> metric_names(const ImportedProfile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.metrics.size());
  for (const ImportedProfile::Metric& metric : profile.metrics) names.push_back(metric.name);
  return names;
}

/// No process comes near it, and below it no sum or difference overflows.
bool is_too_large(const ImportedProfile::Metric& metric) {
  double magnitude = 0;
  for (const std::int64_t value : metric.values) magnitude += std::abs(static_cast<double>(value));
  return magnitude > 0x1p60;
}

}  // namespace

void require_heap_profile(ImportedProfile& profile, const std::string& name) {
  std::erase_if(profile.metrics, [](const ImportedProfile::Metric& metric) {
    return !metric.name.starts_with("inuse_") && !metric.name.starts_with("alloc_");
  });
  const auto in_use = std::ranges::find(profile.metrics, "inuse_space", &ImportedProfile::Metric::name);
  if (in_use == profile.metrics.end() || std::ranges::any_of(profile.metrics, is_too_large)) {
    throw UserError(fmt::format("{} is not a heap profile.", name), "Name the service's /debug/pprof/heap.");
  }
  profile.default_metric = in_use - profile.metrics.begin();
}

PolledRun::PolledRun(const records::Header& header) : header_(std::make_unique<records::Header>(header)) {}
PolledRun::~PolledRun() = default;

bool PolledRun::is_flow(int metric) const { return header_->metrics(metric).kind() == records::Metric::FLOW; }

bool PolledRun::accepts(const ImportedProfile& profile) const {
  return metric_names_.empty() || metric_names(profile) == metric_names_;
}

bool PolledRun::add(ImportedProfile profile, std::uint64_t time_ns, const records::RecordHandler& handler) {
  metric_names_ = metric_names(profile);
  Counters counters = read(std::move(profile), handler);
  last_.resize(counters.size());
  for (std::vector<std::int64_t>& values : last_) values.resize(size_classes_.size());

  const bool has_restarted = have_started_over(counters);
  for (int metric = 0; has_restarted && metric < header_->metrics_size(); ++metric) {
    if (is_flow(metric)) std::ranges::fill(last_[metric], 0);
  }
  const Record epoch = epoch_up_to(counters, time_ns);
  last_ = std::move(counters);
  emit_gauges(time_ns, handler);
  handler(epoch);
  return has_restarted;
}

PolledRun::Counters PolledRun::read(ImportedProfile profile, const records::RecordHandler& handler) {
  const bool is_first = last_.empty();
  const auto pass_on = [&](const Record& record) {
    const records::Sites& sites = record.sites();
    size_classes_.insert(size_classes_.end(), sites.size_classes().begin(), sites.size_classes().end());
    handler(record);
  };
  Counters counters(profile.metrics.size());
  formats::emit_records(std::move(profile), header_->title(), [&](const Record& record) {
    definitions_.add(record);
    if (is_first && record.has_header()) {
      Record opening = record;
      opening.mutable_header()->MergeFrom(*header_);
      *header_ = opening.header();
      handler(opening);
    }
    if (is_first && record.has_note()) handler(record);
    if (!record.has_epoch()) return;
    definitions_.emit(pass_on);
    for (const records::Column& column : record.epoch().columns()) {
      std::vector<std::int64_t>& values = counters[column.metric()];
      values.resize(size_classes_.size());
      for (int i = 0; i < column.values_size(); ++i)
        values[definitions_.site(record.epoch().sites(i))] += column.values(i);
    }
  });
  return counters;
}

bool PolledRun::have_started_over(const Counters& counters) const {
  // One site that falls proves nothing, since two profiles may spell a stack with inlined calls differently. That moves
  // a little between sites, and nothing between sizes.
  for (int metric = 0; metric < header_->metrics_size(); ++metric) {
    if (!is_flow(metric)) continue;
    std::map<std::uint32_t, std::int64_t> change_by_size;
    std::int64_t in_fallen_sites = 0;
    std::int64_t in_all_sites = 0;
    for (std::size_t site = 0; site < size_classes_.size(); ++site) {
      const std::int64_t before = last_[metric][site];
      change_by_size[size_classes_[site]] += counters[metric][site] - before;
      in_all_sites += before;
      if (counters[metric][site] < before) in_fallen_sites += before;
    }
    const bool has_size_fallen = std::ranges::any_of(change_by_size, [](const auto& size) { return size.second < 0; });
    if (has_size_fallen || in_fallen_sites > in_all_sites / 2) return true;
  }
  return false;
}

Record PolledRun::epoch_up_to(const Counters& counters, std::uint64_t time_ns) const {
  Record record;
  records::Epoch& epoch = *record.mutable_epoch();
  epoch.set_end_ns(time_ns);
  for (std::uint32_t site = 0; site < size_classes_.size(); ++site) {
    const auto is_same = [&](const auto& now, const auto& before) { return now[site] == before[site]; };
    if (!std::ranges::equal(counters, last_, is_same)) epoch.add_sites(site);
  }
  for (std::uint32_t metric = 0; metric < counters.size(); ++metric) {
    records::Column& column = *epoch.add_columns();
    column.set_metric(metric);
    for (const std::uint32_t site : epoch.sites()) column.add_values(counters[metric][site] - last_[metric][site]);
  }
  return record;
}

void PolledRun::emit_gauges(std::uint64_t time_ns, const records::RecordHandler& handler) const {
  for (int i = 0; i < header_->metrics_size(); ++i) {
    const records::Metric& metric = header_->metrics(i);
    if (metric.name() != "inuse_space" && metric.name() != "inuse_objects") continue;
    Record record;
    records::Gauges& gauges = *record.mutable_gauges();
    gauges.set_name(metric.name() == "inuse_space" ? "live_bytes" : "live_objects");
    gauges.set_unit(metric.unit());
    gauges.add_times_ns(time_ns);
    gauges.add_values(std::accumulate(last_[i].begin(), last_[i].end(), std::int64_t{0}));
    handler(record);
  }
}

}  // namespace heaplight::workspace
