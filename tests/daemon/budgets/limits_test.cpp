// What a budget allows, and the verdict on a run.
#include <gmock/gmock.h>

#include "daemon/workspace/budgets/verdict.h"
#include "daemon/workspace/settings/quantities.h"
#include "tests/support/user_error.h"

namespace heaplight::workspace {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The sentences of the verdict on a test A.One that allocates `bytes` in 10 objects.
std::string verdict_on(std::int64_t bytes, const std::string& settings, std::vector<messages::Note> notes = {}) {
  const std::vector<Budget> budgets = parse_budgets("/p/heaplight.toml", settings);
  messages::RunInfo run{.title = "A.One"};
  run.totals = {{"alloc_space", "", "bytes", bytes}, {"alloc_objects", "", "count", 10}};
  run.notes = std::move(notes);
  const Verdict verdict = judge(run, limits_for(budgets, run.title, "/p/a_test.cpp"));
  std::string text;
  for (const messages::Overrun& overrun : verdict.overruns) text += overrun.text;
  for (const messages::Note& doubt : verdict.doubts) text += doubt.cause;
  return text;
}

TEST(Amounts, AreReadAsHeaplightPrintsThem) {
  const std::pair<const char*, std::int64_t> sizes[] = {
      {"0", 0},          {"950 B", 950},         {"1,024 B", 1024}, {"4.1 kB", 4100}, {"1.5 MB", 1'500'000},
      {"64KiB", 65'536}, {"2 gb", 2'000'000'000}};
  for (const auto& [text, bytes] : sizes) EXPECT_EQ(parse_bytes(text), bytes) << text;
  EXPECT_EQ(parse_count("10,000 objects"), 10'000);
  EXPECT_EQ(parse_duration_ms("1.5 s"), 1500);
  EXPECT_EQ(parse_duration_ms("0.1ms"), 1);
}

TEST(Amounts, AreNeverGuessed) {
  for (const char* text : {"", "MB", "1,5 MB", "1,500 MB", "1.024", "1,00", "-1", "1 M", "1.2.3 kB", "9999999 TB"}) {
    EXPECT_EQ(parse_bytes(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_percent("0.05"), std::nullopt);
}

TEST(Limits, AllowTheirValueAndNotAByteMore) {
  const std::string settings = "[[budget]]\nbytes = '1.5 MB'";
  EXPECT_EQ(verdict_on(1'500'000, settings), "");
  EXPECT_EQ(verdict_on(1'500'001, settings), "A.One allocates 1,500,001 B, over its budget of 1,500,000 B.");
  EXPECT_EQ(verdict_on(2'000'000, settings), "A.One allocates 2.0 MB, over its budget of 1.5 MB.");
}

TEST(Limits, TakeTheirOwnToleranceOrElseTheFiles) {
  const std::string settings = "check.tolerance = '2.3%'\n[[budget]]\nbytes = 1000\n";
  EXPECT_EQ(verdict_on(1023, settings), "");
  EXPECT_EQ(verdict_on(1024, settings), "A.One allocates 1,024 B, over its budget of 1,000 B + 2.3%.");
  EXPECT_EQ(verdict_on(1100, settings + "tolerance = '10%'"), "");
  EXPECT_NE(verdict_on(1001, settings + "tolerance = 0"), "");
}

TEST(Limits, ComeEachFromTheClosestBudget) {
  EXPECT_EQ(verdict_on(500,
                       "[[budget]]\nname = 'A.One'\nbytes = 500\n[[budget]]\nname = 'A.*'\nbytes = 1\nobjects = 9\n"
                       "[[budget]]\nname = 'A.One'\nfile = 'b_test.cpp'\nbytes = 1"),
            "A.One allocates 10 objects, over its budget of 9 objects.");
}

TEST(Limits, DoNotPassOnWhatIsUnknown) {
  EXPECT_THAT(verdict_on(0, "[[budget]]\nleaks = 0"), StartsWith("/p/heaplight.toml:2: The limit on leaks cannot be"));
  const messages::Note unseen{messages::NoteLevel::undercount, "Nothing was counted."};
  EXPECT_THAT(verdict_on(0, "[[budget]]\nbytes = 9", {unseen}), HasSubstr("cannot be checked. Nothing was counted."));
  EXPECT_THAT(verdict_on(10, "[[budget]]\nbytes = 9", {unseen}), HasSubstr("allocates at least 10 B"));
}

TEST(Limits, ThatAreWrongAreReportedWithTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"[[budget]]\nbytes = '1 parsec'", "2: `budget.bytes` takes a size"},
      {"[[budget]]\nobjects = 1.5", "2: `budget.objects` takes a count"},
      {"[[budget]]\nleak = 0", "2: There is no setting `budget.leak`.\nDid you mean `leaks`?"},
      {"\n[[budget]]\nname = 'A'", "2: This budget sets no limit."},
      {"[check]\ntolerance = 5", "2: `check.tolerance` takes a percentage"},
      {"[[budgets]]", "1: There is no setting `budgets`."}};
  for (const auto& wrong : cases) {
    EXPECT_THAT(test::error_of([&] { verdict_on(0, wrong.first); }),
                StartsWith(std::string("/p/heaplight.toml:") + wrong.second));
  }
}

}  // namespace
}  // namespace heaplight::workspace
