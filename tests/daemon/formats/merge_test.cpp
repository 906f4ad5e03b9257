#include <gmock/gmock.h>

#include "daemon/formats/merge/merger.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using records::Record;
using testing::HasSubstr;
using Records = std::vector<Record>;

/// They are called a, b and so on.
std::shared_ptr<const profile::Profile> merged(const std::vector<Records>& runs) {
  formats::Merger merger;
  std::string name = "a";
  for (const Records& run : runs) {
    merger.add(name, [&](const records::RecordHandler& add) { std::ranges::for_each(run, add); });
    ++name[0];
  }
  return built_from([&](const records::RecordHandler& add) { merger.emit(add); });
}

records::Header& header_of(Records& run) { return *find_record(run, Record::kHeader).mutable_header(); }

/// A run of one stack, with a peak table that replaces an earlier one.
Records run_with_peak(const std::string& stack, std::int64_t peak, std::uint64_t error_bound) {
  Records run = records_of(stack + " 1000");
  const auto& metrics = header_of(run).metrics();
  const auto column = std::ranges::find(metrics, "peak_space", &records::Metric::name) - metrics.begin();
  if (column == metrics.size()) {
    records::Metric& metric = *header_of(run).add_metrics();
    metric.set_name("peak_space");
    metric.set_kind(records::Metric::TABLE);
  }
  for (const std::int64_t value : {peak / 2, peak}) {
    records::Table& table = *run.emplace(run.end() - 1)->mutable_table();
    table.add_sites(1);
    table.mutable_column()->set_metric(column);
    table.mutable_column()->add_values(value);
    table.set_error_bound(error_bound);
  }
  return run;
}

/// A run of one stack, whose site has a thread and a type of this name.
Records run_with_details(const std::string& name) {
  Records run = records_of("main 10");
  header_of(run).set_knows_types(true);
  records::Sites& sites = *find_record(run, Record::kSites).mutable_sites();
  sites.add_threads(1);
  sites.add_types(1);
  run.emplace(run.begin() + 1)->mutable_threads()->add_threads()->set_name(name);
  run.emplace(run.begin() + 1)->mutable_types()->add_types()->set_name(name);
  run.emplace(run.begin() + 1)->mutable_note()->set_cause("About " + name);
  return run;
}

TEST(Merge, AddsUpValuesAndStoresWhatIsSharedOnce) {
  const Records first = records_of("main;parse@4 100 2 10\nmain;load 5");
  const Records second = records_of("main;save 7\nmain;parse@4 50 1 20");
  const auto profile = merged({first, second});
  EXPECT_EQ(stacks_of(*profile), "main;load 5\nmain;parse@4 150\nmain;save 7\n");
  EXPECT_THAT(stacks_of(*profile, "inuse_space"), HasSubstr("main;parse@4 30\n"));
  const auto many = merged({first, second, second, first});
  EXPECT_EQ(many->frames.size(), profile->frames.size());
  EXPECT_EQ(many->stacks.size(), profile->stacks.size());
  EXPECT_EQ(many->sites.size(), profile->sites.size());
}

TEST(Merge, TakesTheLargestPeakAndNotTheSum) {
  const auto profile =
      merged({run_with_peak("low", 300, 250), run_with_peak("high", 500, 0), run_with_peak("low", 400, 0)});
  EXPECT_EQ(stacks_of(*profile, "peak_space"), "high 500\n");
  EXPECT_EQ(profile->metric("peak_space").error_bound, 50);
  EXPECT_THAT(notes_of(*profile), HasSubstr("peak_space is that of b"));
}

TEST(Merge, AddsUpLeaksOnlyIfEveryRunKnowsThem) {
  Records unknown = records_of("main 10");
  const int column = header_of(unknown).metrics_size();
  records::Metric& metric = *header_of(unknown).add_metrics();
  metric.set_name("leak_space");
  metric.set_kind(records::Metric::TABLE);
  Records known = unknown;
  records::Table& table = *known.emplace(known.end() - 1)->mutable_table();
  table.add_sites(1);
  table.mutable_column()->set_metric(column);
  table.mutable_column()->add_values(4);

  EXPECT_EQ(stacks_of(*merged({known, known}), "leak_space"), "main 8\n");
  const auto mixed = merged({known, unknown});
  EXPECT_EQ(mixed->find_metric("leak_space"), nullptr);
  EXPECT_THAT(notes_of(*mixed), HasSubstr("not every profile has: leak_space"));
}

TEST(Merge, KeepsTypesThreadsAndNotes) {
  const auto profile = merged({run_with_details("Order"), run_with_details("Line"), run_with_details("Order")});
  const std::vector<std::int64_t> values = profile->values_by_site(profile->metrics[0], {0, profile->epochs.size()});
  std::map<std::string, std::int64_t> sums;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const profile::Site& site = profile->sites[static_cast<profile::SiteId>(i)];
    sums[profile->types[site.type].name + '/' + profile->threads[site.thread].name] += values[i];
  }
  EXPECT_EQ(sums, (std::map<std::string, std::int64_t>{{"Line/Line", 10}, {"Order/Order", 20}}));
  EXPECT_THAT(notes_of(*profile), testing::EndsWith("About Order\nAbout Line\n"));
}

TEST(Merge, KeepsOnlyTheMetricsThatAllHaveAndSaysSo) {
  Records other = records_of("main 5 1");
  header_of(other).mutable_metrics(0)->set_name("space");
  const auto profile = merged({records_of("main 10 2"), other});
  EXPECT_EQ(profile->find_metric("alloc_space"), nullptr);
  EXPECT_EQ(stacks_of(*profile), "main 3\n");
  EXPECT_THAT(notes_of(*profile), HasSubstr("not every profile has: alloc_space, space."));
}

TEST(Merge, LabelsExactMixedWithSampledAndKeepsTheWorstOutcome) {
  Records sampled = records_of("main 5");
  header_of(sampled).set_sample_bytes(512);
  sampled.back().mutable_outcome()->set_result(records::Outcome::FAILED);
  const auto profile = merged({records_of("main 1"), sampled, records_of("main 1")});
  EXPECT_EQ(profile->sample_bytes, 512);
  EXPECT_THAT(notes_of(*profile), HasSubstr("exact profiles (2) with sampled ones (1)"));
  EXPECT_EQ(profile->outcome->result, messages::RunResult::failed);
}

TEST(Merge, RefusesProfilesThatDoNotFitTogether) {
  const Records sound = records_of("main 1");
  Records other = sound;
  const auto check_error = [&](const std::string& message) {
    EXPECT_THAT(error_of([&] { merged({sound, other}); }), HasSubstr(message));
    other = sound;
  };
  header_of(other).mutable_metrics(0)->set_unit("pages");
  check_error("b measures alloc_space in pages, and the profiles before it in bytes.");
  for (records::Metric& metric : *header_of(other).mutable_metrics()) metric.mutable_name()->append("_cpu");
  check_error("b has no metric in common with the profiles before it");
  find_record(other, Record::kSites).mutable_sites()->set_stacks(0, 99);
  check_error("b is damaged.");
  const Records huge = records_of("main 4000000000000000000");
  EXPECT_THAT(error_of([&] { merged({huge, huge}); }), HasSubstr("too large to add up"));
}

}  // namespace
}  // namespace heaplight::test
