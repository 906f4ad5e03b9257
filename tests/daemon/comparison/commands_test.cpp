#include <gmock/gmock.h>

#include "tests/daemon/comparison/changes.h"
#include "tests/daemon/session.h"

namespace heaplight::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

void write_runs(const Scratch& folder) {
  write_run(folder / "before.run", records_of("main@1;parse@10;std::grow@90 100\nmain@2;load@20 40"));
  write_run(folder / "after.run", records_of("main@1;parse@10;std::grow@90 8\nmain@4;cache@40 60"));
}

std::string refusal_of(const Scratch& folder, const std::string& script) {
  const Finished finished = run_script(folder, script);
  EXPECT_EQ(finished.status, 2) << script;
  return finished.errors;
}

TEST(DiffCommand, PrintsTotalsLinesAndFunctions) {
  const Scratch folder;
  write_runs(folder);
  const Finished diff = run_script(folder, "heaplight diff before.run after.run --limit 2");
  EXPECT_EQ(diff.errors, "");
  EXPECT_THAT(diff.output, ContainsRegex("Allocated bytes +140 B +68 B +-72 B +-51.4%\n"));
  EXPECT_THAT(diff.output, ContainsRegex("-92 B +-92.0% +100 B +8 B +/src/app.cpp:10 +parse\n +.60 B +new +- +60 B "
                                         "+/src/app.cpp:40 +cache\nand 1 more"));
  EXPECT_THAT(diff.output, ContainsRegex("-92 B +-92 B +-92.0% +100 B +8 B +std::grow"));
  EXPECT_THAT(run_script(folder, "heaplight diff after.run after.run").output,
              HasSubstr("Nothing changed in allocated bytes."));
}

TEST(DiffCommand, TakesAnyMixOfFormats) {
  const Scratch folder;
  write_runs(folder);
  run_script(folder,
             "for run in before after; do for format in pprof folded; do "
             "heaplight export $run.run --format $format -o $run.$format; done; done");
  for (const char* before : {"run", "pprof", "folded"}) {
    for (const char* after : {"run", "pprof", "folded"}) {
      const std::string json =
          run_script(folder, fmt::format("heaplight diff before.{} after.{} --json --limit 1", before, after)).output;
      EXPECT_THAT(json, ContainsRegex(R"("rows":..[^}]*"name":"std::grow"[^}]*"self_change":-92)")) << before << after;
      EXPECT_THAT(json, HasSubstr(R"("baseline_total":140)")) << before << after;
    }
  }
}

TEST(DiffCommand, SaysWhatCannotBeCompared) {
  const Scratch folder;
  write_runs(folder);
  Records other = records_of("main 1");
  other.front().mutable_header()->set_sample_bytes(512);
  other.front().mutable_header()->mutable_metrics(0)->set_name("cpu");
  write_run(folder / "other.run", other);
  const Finished diff = run_script(folder, "heaplight diff other.run after.run");
  EXPECT_THAT(diff.errors, HasSubstr("Warning: The baseline is sampled"));
  EXPECT_THAT(diff.output, HasSubstr("changed in allocated objects"));
  EXPECT_THAT(refusal_of(folder, "heaplight diff other.run after.run --metric alloc_space"),
              HasSubstr("both have: alloc_objects"));
  EXPECT_THAT(refusal_of(folder, "heaplight diff missing.run after.run"), HasSubstr("no file missing.run"));
  EXPECT_THAT(run_script(folder, "heaplight report after.run --baseline other.run").errors,
              HasSubstr("has no changes"));
}

TEST(ReportCommand, HasChangeColumnsOnlyWithABaseline) {
  const Scratch folder;
  write_runs(folder);
  for (const char* view :
       {"summary", "flame", "tree", "methods", "callers", "callees", "functions", "lines", "peek", "source"}) {
    const std::string command = fmt::format("heaplight report after.run --view {} --function parse", view);
    EXPECT_THAT(run_script(folder, command + " --baseline before.run").output, ContainsRegex("-92 B +.?-92.0%"))
        << view;
    EXPECT_THAT(run_script(folder, command).output, Not(HasSubstr("Change"))) << view;
  }
  EXPECT_THAT(refusal_of(folder, "heaplight report after.run --view graph --baseline before.run"),
              HasSubstr("takes no --baseline"));
  EXPECT_THAT(refusal_of(folder, "heaplight report after.run --view tree --sort self_change"),
              HasSubstr("Add --baseline"));
  EXPECT_THAT(refusal_of(folder, "heaplight report after.run --baseline previous"),
              HasSubstr("not the run file of a test"));
}

TEST(HistoryCommand, ListsAndPinsTheRunsThatReportComparesWith) {
  const Scratch folder;
  write_project(folder);
  EXPECT_THAT(run_script(folder, "heaplight history app_test.cpp:7").errors, HasSubstr("no stored runs"));
  ASSERT_EQ(run_script(folder, "heaplight test app_test.cpp:7 -o first.run").status, 0);
  EXPECT_THAT(refusal_of(folder, "heaplight report first.run --baseline previous"), HasSubstr("no whole run before"));
  EXPECT_THAT(refusal_of(folder, "heaplight history app_test.cpp:7 --pin 2"), HasSubstr("no run 2"));
  EXPECT_THAT(run_script(folder, "heaplight history app_test.cpp:7 --pin 1").output,
              ContainsRegex("^1 .* passed .* pinned "));

  ASSERT_EQ(run_script(folder,
                       "sed -i 's/malloc(100)/malloc(8)/; 1i // Shifted.' app_test.cpp && heaplight test "
                       "app_test.cpp:8 -o second.run")
                .status,
            0);
  for (const std::string baseline : {"previous", "pinned"}) {
    EXPECT_THAT(run_script(folder, "heaplight report second.run --baseline " + baseline).output,
                ContainsRegex("-276 B +-92.0% +300 B +24 B +app_test.cpp:8 "));
  }
  EXPECT_THAT(run_script(folder, "heaplight history app_test.cpp --name App.Leaks --unpin --json").output,
              ContainsRegex(R"("is_pinned":false.*"is_pinned":false)"));
  EXPECT_THAT(refusal_of(folder, "heaplight report second.run --baseline pinned"), HasSubstr("is pinned"));
}

}  // namespace
}  // namespace heaplight::test
