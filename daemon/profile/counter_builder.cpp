#include "daemon/profile/counter_builder.h"

#include <algorithm>
#include <cmath>

#include "daemon/profile/record_checks.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {
namespace {

std::span<const std::uint32_t> sites_of(const auto& record) {
  return {record.sites().data(), static_cast<std::size_t>(record.sites_size())};
}

}  // namespace

void CounterBuilder::declare(const records::Header& header) {
  constexpr int most_metrics = 64;
  if (header.lacks_stacks()) return;
  if (header.metrics().empty() || header.metrics_size() > most_metrics) {
    reject(fmt::format("declares {} metrics", header.metrics_size()));
  }
  for (const records::Metric& metric : header.metrics()) {
    const Metric::Kind kind = metric.kind() == records::Metric::TABLE   ? Metric::Kind::table
                              : metric.kind() == records::Metric::LEVEL ? Metric::Kind::level
                                                                        : Metric::Kind::flow;
    profile_.metrics.push_back({metric.name(), metric.unit(), kind, static_cast<std::uint32_t>(tallies_.size())});
    tallies_.emplace_back();
  }
}

void CounterBuilder::check_column(SiteIds sites, const records::Column& column, bool is_table) {
  check_defined(column.metric(), profile_.metrics.size(), "metric");
  if ((profile_.metrics[column.metric()].kind == Metric::Kind::table) != is_table) reject("mixes tables and epochs");
  if (column.values_size() != std::ssize(sites)) reject("has sites without values");
  for (const std::uint32_t site : sites) check_defined(site, profile_.sites.size(), "site");
  double& magnitude = tallies_[column.metric()].magnitude;
  if (is_table) magnitude = 0;
  for (const std::int64_t value : column.values()) magnitude += std::abs(static_cast<double>(value));
  if (magnitude > 0x1p62) reject("has values that are too large to add up");
}

void CounterBuilder::count_column(SiteIds sites, const records::Column& column) {
  Tally& tally = tallies_[column.metric()];
  Metric& metric = profile_.metrics[column.metric()];
  tally.by_site.resize(profile_.sites.size());
  // Until the outcome, a level below zero counts as zero, as in Profile::values_by_site.
  const bool is_clamped = metric.kind == Metric::Kind::level && !profile_.outcome;
  const auto shown = [&](std::int64_t value) { return is_clamped ? std::max<std::int64_t>(value, 0) : value; };
  for (int i = 0; i < column.values_size(); ++i) {
    std::int64_t& value = tally.by_site[sites[i]];
    metric.total += shown(value + column.values(i)) - shown(value);
    value += column.values(i);
    tally.sum += column.values(i);
  }
}

void CounterBuilder::add_epoch(const records::Epoch& epoch) {
  for (const records::Column& column : epoch.columns()) check_column(sites_of(epoch), column, false);
  for (const records::Column& column : epoch.columns()) count_column(sites_of(epoch), column);
  profile_.duration_ns = std::max(profile_.duration_ns, epoch.end_ns());
  // One epoch is enough for a quiet stretch, however long.
  const auto is_quiet = [](const records::Epoch& any) { return any.columns().empty() || any.sites().empty(); };
  if (is_quiet(epoch) && !profile_.epochs.empty() && is_quiet(*profile_.epochs.back())) profile_.epochs.pop_back();

  profile_.epochs.push_back(std::make_shared<const records::Epoch>(epoch));
  std::size_t sites = 0;
  for (const auto& kept : profile_.epochs) sites += kept->sites_size();
  const std::size_t limit = records::epoch_limit(profile_.epochs.size(), sites);
  if (profile_.epochs.size() > limit) records::merge_epochs(profile_.epochs, limit / 2);
}

void CounterBuilder::add_table(const records::Table& table) {
  check_column(sites_of(table), table.column(), true);
  Metric& metric = profile_.metrics[table.column().metric()];
  metric.table = std::make_shared<const records::Table>(table);
  metric.total = 0;
  metric.error_bound = static_cast<std::int64_t>(std::min(table.error_bound(), std::uint64_t{1} << 62));
  tallies_[metric.column].by_site.clear();
  tallies_[metric.column].sum = 0;
  count_column(sites_of(table), table.column());
}

void CounterBuilder::finish() {
  for (Metric& metric : profile_.metrics) metric.total = tallies_[metric.column].sum;
}

}  // namespace heaplight::profile
