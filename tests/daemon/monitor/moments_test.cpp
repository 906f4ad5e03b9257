#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/history/baseline_source.h"
#include "tests/daemon/detailed_run.h"

namespace heaplight::test {
namespace {

class Moments : public testing::Test {
 protected:
  messages::ViewParams compared(messages::Query query) {
    query.baseline = "range_start";
    context.baseline = workspace::range_start_of(*run, query);
    return {.query = query};
  }

  /// `name SELF CHANGE` for each function.
  std::string changes(const messages::Query& query) {
    std::string text;
    for (const messages::MethodRow& row : views::method_list(*run, {{compared(query)}}, context).rows) {
      text +=
          fmt::format("{} {} {}; ", row.name, row.self, row.self_change ? fmt::format("{:+}", *row.self_change) : "?");
    }
    return text;
  }

  std::shared_ptr<const profile::Profile> run = detailed_profile_of(
      "load@1 1000 1 1000 | ms=10\n"
      "leak@2 10 1 10 | ms=20\n"
      "leak@2 20 1 20 | ms=30 thread=2\n"
      "load@1 0 0 0 | ms=30\n"
      "leak@2 400 1 40 | ms=40\n");
  views::Context context;
};

TEST_F(Moments, AreTheEndsOfTheRange) {
  EXPECT_EQ(changes({.metric = "inuse_space", .from_ms = 20, .to_ms = 30}), "load 1000 +0; leak 30 +20; ");
  EXPECT_EQ(changes({.metric = "inuse_space", .from_ms = 30}), "load 1000 +0; leak 70 +40; ");
  EXPECT_EQ(changes({.metric = "inuse_space", .from_ms = 0, .to_ms = 20}), "load 1000 +1000; leak 10 +10; ");
}

TEST_F(Moments, OfAWholeRunAreItsFirstEpochAndItsLast) {
  EXPECT_EQ(changes({.metric = "inuse_space"}), "load 1000 +0; leak 70 +70; ");
}

TEST_F(Moments, DifferByWhatTheRangeAllocated) {
  EXPECT_EQ(changes({.metric = "alloc_space", .from_ms = 20, .to_ms = 40}), "load 1000 +0; leak 430 +420; ");
}

TEST_F(Moments, AreBothOfTheChosenThread) {
  EXPECT_EQ(changes({.metric = "inuse_space", .from_ms = 30, .thread = 2}), "leak 20 +0; ");
}

TEST_F(Moments, HaveNoPeakToCompare) {
  EXPECT_THAT(changes({.metric = "peak_space"}), testing::HasSubstr("load 1000 ?"));
}

TEST_F(Moments, GiveASummaryTheLinesThatGrewAndNoWarning) {
  const messages::Summary summary = views::summary(*run, compared({.from_ms = 20, .to_ms = 30}), context);
  EXPECT_EQ(summary.totals[0].total, 1030);
  EXPECT_EQ(summary.totals[0].baseline_total, 1010);
  const auto lines = summary.changed_lines.value_or(std::vector<messages::SummaryLine>());
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0].total_change, 20);
  EXPECT_FALSE(summary.baseline_notes.has_value());
}

}  // namespace
}  // namespace heaplight::test
