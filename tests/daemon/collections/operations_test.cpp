// A benchmark's figures per operation.
#include <gmock/gmock.h>

#include "daemon/views/comparison.h"
#include "daemon/views/figures.h"
#include "daemon/views/marks/mark_text.h"
#include "daemon/views/run_info.h"
#include "daemon/views/summary.h"
#include "tests/daemon/folded_run.h"

namespace heaplight::test {
namespace {

using testing::HasSubstr;

std::shared_ptr<const profile::Profile> benchmark(std::uint64_t operations) {
  std::vector<records::Record> records = records_of("bench@1;parse@5 48000 2000 16\nbench@2 4000 250");
  records.back().mutable_outcome()->set_operations(operations);
  return profile_of(records);
}

TEST(Operations, DivideWhatAddsUpOverTime) {
  const auto profile = benchmark(1000);
  std::vector<std::optional<double>> figures;
  for (const auto& total : views::run_info(*profile).totals) figures.push_back(total.per_operation);
  EXPECT_THAT(figures, testing::ElementsAre(52, 2.25, std::nullopt));
  EXPECT_EQ(views::summary(*profile, {"", messages::Query{.within = "parse"}}).totals.at(0).per_operation, 48);
  EXPECT_FALSE(views::summary(*profile, {"", messages::Query{.to_ms = 1}}).totals.at(0).per_operation);
  EXPECT_FALSE(views::run_info(*benchmark(0)).totals.at(0).per_operation);
}

TEST(Operations, AreWhatTheMarksShow) {
  const auto profile = benchmark(1000);
  const messages::RunInfo run = views::run_info(*profile);
  const views::LineCost line = views::line_costs(*profile).at("/src/app.cpp").at(5);
  EXPECT_EQ(views::totals_text(run, false), "52 B/op · 2.25 objects/op");
  EXPECT_EQ(views::hint_text(run, line, false), "48 B/op · 2 objects/op");
  EXPECT_THAT(views::hover_text(run, line, false, views::Markup::plain),
              HasSubstr("48.0 kB · 2,000 objects in all, over 1,000 operations."));
}

TEST(Operations, AreNeverRoundedToNothing) {
  const messages::MetricTotal objects{.name = "alloc_objects", .unit = "count"};
  EXPECT_EQ(views::per_operation_text(0.0001, objects), "<0.01 objects/op");
  EXPECT_EQ(views::per_operation_text(1.001, objects), "1 object/op");
  EXPECT_EQ(views::per_operation_text(12'345.6, objects), "12,346 objects/op");
  EXPECT_EQ(views::per_operation_text(4096, {.unit = "bytes"}), "4.1 kB/op");
}

TEST(Operations, MustBeAsManyForTotalsToBeCompared) {
  EXPECT_THAT(views::comparison_notes(*benchmark(1000), *benchmark(1000)), testing::IsEmpty());
  const std::vector<messages::Note> notes = views::comparison_notes(*benchmark(1000), *benchmark(500));
  EXPECT_THAT(notes.at(0).cause, HasSubstr("500 in the baseline and is 1,000 in this run"));
  messages::RunInfo run = views::run_info(*benchmark(1000));
  EXPECT_TRUE(views::is_comparable(run));
  run.baselines = {{.notes = notes}};
  EXPECT_FALSE(views::is_comparable(run));
}

}  // namespace
}  // namespace heaplight::test
