#include "daemon/formats/merge/merger.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "daemon/formats/merge/definitions.h"
#include "daemon/profile/builder.h"
#include "protocol/run.pb.h"

namespace heaplight::formats {
namespace {

using records::Note;
using records::Outcome;
using records::Record;

/// One metric, by merged site.
struct Values {
  records::Metric metric;
  std::vector<std::int64_t> by_site;
  std::uint64_t error_bound = 0;
  std::string source;    ///< Of a peak, the run that it is from.
  double magnitude = 0;  ///< Of a sum, a bound on it.

  [[nodiscard]] std::int64_t total() const { return std::reduce(by_site.begin(), by_site.end()); }
  /// Runs do not reach their peaks together, so a sum of peaks would be a figure that never was.
  [[nodiscard]] bool is_peak() const { return metric.name().starts_with("peak_"); }
};

std::string names_of(const std::vector<Values>& metrics) {
  std::string names;
  for (const Values& values : metrics) names += (names.empty() ? "" : ", ") + values.metric.name();
  return names;
}

int severity(const Outcome& outcome) {
  constexpr Outcome::Result mildest_first[] = {Outcome::SKIPPED, Outcome::EXITED, Outcome::PASSED,
                                               Outcome::STOPPED, Outcome::FAILED, Outcome::CRASHED};
  const bool has_failed = outcome.result() == Outcome::EXITED && outcome.exit_code() != 0;
  return static_cast<int>(std::ranges::find(mildest_first, has_failed ? Outcome::FAILED : outcome.result()) -
                          mildest_first);
}

Record note(Note::Level level, const std::string& cause, const std::string& next_step = {}) {
  Record record;
  record.mutable_note()->set_level(level);
  record.mutable_note()->set_cause(cause);
  record.mutable_note()->set_next_step(next_step);
  return record;
}

}  // namespace

class Merger::State {
 public:
  void add(const std::string& name, const records::RecordSource& source) {
    Run run{.name = name};
    // The builder checks each record, so nothing here has to.
    profile::Builder checker;
    try {
      source([&](const Record& record) {
        checker.add(record);
        read(record, run);
      });
    } catch (const profile::InvalidRecord& error) {
      throw UserError(fmt::format("{} is damaged. {}", name, error.what()), "Leave it out, or profile again.");
    }
    const auto checked = checker.snapshot();
    if (checked->lacks_stacks()) {
      throw UserError(fmt::format("{} has no stacks to merge: it tells only of the garbage collector's work.", name),
                      "Leave it out, and open it by itself.");
    }
    // It has left out those that the run declared and never came to know.
    run.metrics.resize(checked->metrics.size());
    join_header(run.header);
    join_metrics(run);
    if (runs_ == 0 || severity(run.outcome) > severity(outcome_)) outcome_ = run.outcome;
    duration_ns_ += checked->duration_ns;
    // A figure per operation means something only for runs of one benchmark.
    const bool adds_up = run.outcome.operations() > 0 && !header_.title().empty() && (runs_ == 0 || operations_ > 0);
    operations_ = adds_up ? std::min(operations_ + run.outcome.operations(), std::uint64_t{1} << 62) : 0;
    had_collections_ = had_collections_ || checked->collections.size() > 0;
    ++runs_;
  }

  void emit(const records::RecordHandler& handler) {
    Record record;
    *record.mutable_header() = header_;
    for (const Values& values : metrics_) *record.mutable_header()->add_metrics() = values.metric;
    if (header_.title().empty()) record.mutable_header()->set_title(fmt::format("{} merged profiles", runs_));
    handler(record);
    definitions_.emit(handler);
    emit_values(handler);
    if (remarks_.has_line_remarks()) handler(remarks_);
    emit_notes(handler);
    *record.mutable_outcome() = outcome_;
    record.mutable_outcome()->set_duration_ns(duration_ns_);
    record.mutable_outcome()->set_operations(operations_);
    handler(record);
  }

 private:
  struct Run {
    std::string name;
    records::Header header;
    std::vector<Values> metrics;
    Outcome outcome;
  };

  void read(const Record& record, Run& run) {
    definitions_.add(record);
    const auto count = [&](const auto& sites, const records::Column& column) {
      std::vector<std::int64_t>& by_site = run.metrics[column.metric()].by_site;
      for (int i = 0; i < sites.size(); ++i) {
        const std::uint32_t site = definitions_.site(sites[i]);
        if (site >= by_site.size()) by_site.resize(site + 1);
        by_site[site] += column.values(i);
      }
    };
    if (record.has_header()) run.header = record.header();
    for (const records::Metric& metric : record.header().metrics()) run.metrics.push_back({metric, {}, 0, run.name});
    for (const records::Column& column : record.epoch().columns()) count(record.epoch().sites(), column);
    if (record.has_table()) {
      Values& values = run.metrics[record.table().column().metric()];
      values.by_site.clear();
      values.error_bound = record.table().error_bound();
      count(record.table().sites(), record.table().column());
    }
    if (record.has_note() && known_notes_.insert(record.SerializeAsString()).second) notes_.push_back(record);
    for (const records::LineRemark& remark : record.line_remarks().remarks()) {
      if (known_remarks_.insert(remark.SerializeAsString()).second)
        *remarks_.mutable_line_remarks()->add_remarks() = remark;
    }
    if (record.has_outcome()) run.outcome = record.outcome();
  }

  /// Keeps what holds for all the runs.
  void join_header(const records::Header& header) {
    if (runs_ == 0) {
      header_ = header;
      header_.clear_metrics();
      header_.clear_controls();
      header_.clear_knows_collections();
      header_.clear_knows_instances();
    }
    if (header.runner() != header_.runner()) header_.clear_runner();
    if (header.title() != header_.title()) header_.clear_title();
    if (header.project_root() != header_.project_root()) header_.clear_project_root();
    if (!std::ranges::equal(header.command(), header_.command())) header_.clear_command();
    if (header.test().SerializeAsString() != header_.test().SerializeAsString()) header_.clear_test();
    if (header.build().SerializeAsString() != header_.build().SerializeAsString()) header_.clear_build();
    if (header.start_unix_ms() != 0 &&
        (header_.start_unix_ms() == 0 || header.start_unix_ms() < header_.start_unix_ms())) {
      header_.set_start_unix_ms(header.start_unix_ms());
    }
    header_.set_sample_bytes(std::max(header_.sample_bytes(), header.sample_bytes()));
    sampled_runs_ += header.sample_bytes() > 0 ? 1 : 0;
    // A type can be "unknown", and a size cannot.
    header_.set_knows_types(header_.knows_types() || header.knows_types());
    header_.set_knows_sizes(header_.knows_sizes() && header.knows_sizes());
  }

  void join_metrics(const Run& run) {
    if (runs_ == 0) {
      for (const Values& values : run.metrics) metrics_.push_back({values.metric});
    }
    const std::string earlier_names = names_of(metrics_);
    for (const Values& values : run.metrics) offered_metrics_.insert(values.metric.name());
    std::vector<Values> kept;
    for (Values& merged : metrics_) {
      const auto found = std::ranges::find(run.metrics, merged.metric.name(),
                                           [](const Values& values) { return values.metric.name(); });
      if (found == run.metrics.end()) continue;
      join_values(merged, *found);
      kept.push_back(std::move(merged));
    }
    if (kept.empty()) {
      throw UserError(
          fmt::format("{} has no metric in common with the profiles before it: it has {}, and they have {}.", run.name,
                      names_of(run.metrics), earlier_names),
          "Merge only profiles that measure the same thing.");
    }
    metrics_ = std::move(kept);
  }

  void join_values(Values& merged, const Values& added) const {
    if (added.metric.unit() != merged.metric.unit()) {
      throw UserError(fmt::format("{} measures {} in {}, and the profiles before it in {}.", added.source,
                                  added.metric.name(), added.metric.unit(), merged.metric.unit()),
                      "Merge only profiles that use the same units.");
    }
    if (merged.is_peak()) {
      // A lower peak whose bound is loose may in truth have been the highest.
      const auto ceiling = [](const Values& values) {
        return std::max<std::int64_t>(values.total(), 0) + values.error_bound;
      };
      const std::uint64_t highest = std::max(ceiling(merged), ceiling(added));
      if (runs_ == 0 || added.total() > merged.total()) merged = added;
      merged.error_bound = highest - std::max<std::int64_t>(merged.total(), 0);
      return;
    }
    merged.error_bound += added.error_bound;
    merged.by_site.resize(std::max(merged.by_site.size(), added.by_site.size()));
    for (std::size_t site = 0; site < added.by_site.size(); ++site) {
      merged.magnitude += std::abs(static_cast<double>(added.by_site[site]));
      if (merged.magnitude > 0x1p62) {
        throw UserError(fmt::format("With {}, {} is too large to add up.", added.source, added.metric.name()),
                        "Merge fewer profiles.");
      }
      merged.by_site[site] += added.by_site[site];
    }
  }

  /// Each run had a time of its own, so the result has a single epoch.
  void emit_values(const records::RecordHandler& handler) const {
    std::size_t site_count = 0;
    for (const Values& values : metrics_) site_count = std::max(site_count, values.by_site.size());
    const auto fill = [&](auto& sites, records::Column& column, std::uint32_t metric) {
      column.set_metric(metric);
      const std::vector<std::int64_t>& by_site = metrics_[metric].by_site;
      for (std::uint32_t site = 0; site < site_count; ++site) {
        if (std::cmp_equal(sites.size(), site)) sites.Add(site);
        column.add_values(site < by_site.size() ? by_site[site] : 0);
      }
    };
    Record sums;
    records::Epoch& epoch = *sums.mutable_epoch();
    epoch.set_end_ns(duration_ns_);
    for (std::uint32_t i = 0; i < metrics_.size(); ++i) {
      if (metrics_[i].metric.kind() != records::Metric::TABLE) {
        fill(*epoch.mutable_sites(), *epoch.add_columns(), i);
        continue;
      }
      Record record;
      records::Table& table = *record.mutable_table();
      table.set_error_bound(metrics_[i].error_bound);
      fill(*table.mutable_sites(), *table.mutable_column(), i);
      handler(record);
    }
    handler(sums);
  }

  void emit_notes(const records::RecordHandler& handler) const {
    std::set<std::string> left_out = offered_metrics_;
    for (const Values& values : metrics_) {
      left_out.erase(values.metric.name());
      if (values.is_peak() && runs_ > 1) {
        handler(note(Note::INFO, fmt::format("{} is that of {}, the highest of the {} merged profiles.",
                                             values.metric.name(), values.source, runs_)));
      }
    }
    if (!left_out.empty()) {
      handler(note(Note::WARNING,
                   fmt::format("The merge left out metrics that not every profile has: {}.", fmt::join(left_out, ", ")),
                   "To keep them, merge only the profiles that have them."));
    }
    if (sampled_runs_ > 0 && sampled_runs_ < runs_) {
      handler(
          note(Note::WARNING,
               fmt::format("The merge mixed exact profiles ({}) with sampled ones ({}), so its values are estimates.",
                           runs_ - sampled_runs_, sampled_runs_),
               "For exact values, merge only exact runs."));
    }
    if (had_collections_) {
      handler(note(Note::INFO, "The merge left out the garbage collections, since each run had a time of its own.",
                   "Open one of the runs to see its collections."));
    }
    for (const Record& record : notes_) handler(record);
  }

  MergedDefinitions definitions_;
  records::Header header_;
  std::vector<Values> metrics_;
  std::set<std::string> offered_metrics_;
  std::vector<Record> notes_;
  std::set<std::string> known_notes_;
  Record remarks_;
  std::set<std::string> known_remarks_;
  bool had_collections_ = false;
  std::uint64_t operations_ = 0;
  Outcome outcome_;  ///< The worst.
  std::uint64_t duration_ns_ = 0;
  std::size_t runs_ = 0;
  std::size_t sampled_runs_ = 0;
};

Merger::Merger() : state_(std::make_unique<State>()) {}
Merger::~Merger() = default;

void Merger::add(const std::string& name, const records::RecordSource& run) { state_->add(name, run); }
void Merger::emit(const records::RecordHandler& handler) { state_->emit(handler); }

}  // namespace heaplight::formats
