// The advice, the timeline, the graph and the views of single functions.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/views/function_views.h"
#include "daemon/views/graph.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "protocol/error.h"
#include "tests/daemon/detailed_run.h"
#include "tests/daemon/session.h"
#include "tests/daemon/view_outline.h"
#include "tests/support/tools.h"

namespace heaplight::views {
namespace {

using records::Record;
using test::detailed_records_of;
using test::profile_of;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

void check_advice(const std::vector<Record>& records, const std::string& expected) {
  const messages::Summary result = summary(*profile_of(records), {});
  std::string text;
  for (const messages::Advice& advice : *result.advice)
    text += fmt::format("{}: {}\n", test::name_and_line(*advice.line), advice.title);
  EXPECT_EQ(text, expected);
}

TEST(Advice, IsSilentWhenNothingStandsOut) {
  check_advice(detailed_records_of("a@1 90000 10\nb@2 80000 10\nc@3 70000 10"), "");
  check_advice(detailed_records_of("a@1 100 2"), "");
  check_advice(detailed_records_of("no_line 90000 10"), "");
}

TEST(Advice, NamesADominantLine) {
  check_advice(detailed_records_of("a@1;std::new 92000 10\nb@2 8000 10"),
               "a@1: One line has 92.0% of the allocated bytes\n");
}

TEST(Advice, TellsGrowthFromManyFirstBlocks) {
  const std::string stack = "fill@4;std::vector<int>::push_back;std::vector<int>::_M_realloc_insert";
  check_advice(detailed_records_of(fmt::format("{0} 10000\n{0} 20000\n{0} 40000\nrest@9 30000", stack)),
               "fill@4: A growing container accounts for 70.0% of the bytes\n");
  check_advice(detailed_records_of(stack + " 70000 70\nrest@9 30000"),
               "fill@4: One line has 70.0% of the allocated bytes\n");
}

TEST(Advice, PointsAtTemporariesAndSmallBlocks) {
  check_advice(detailed_records_of("copy@2 50000 500 | temporary=500\nlink@3 48000 2000\nrest@4 50000 0"),
               "copy@2: 20.0% of the allocations are temporary\n"
               "link@3: Small blocks from one line are 80.0% of the allocations\n");
}

TEST(Advice, CallsMemoryNeverFreedOnlyIfTheRunHadItsChance) {
  std::vector<Record> records = detailed_records_of("keep@7 300 3 300");
  check_advice(records, "keep@7: Never freed: 300 B\n");
  for (const auto result : {records::Outcome::STOPPED, records::Outcome::EXITED}) {
    records.back().mutable_outcome()->set_result(result);
    check_advice(records, "");
  }
}

TEST(Advice, LetsACollectedHeapKeepALittle) {
  std::vector<Record> records = detailed_records_of("keep@7 300 3 300");
  records.front().mutable_header()->set_knows_collections(true);
  check_advice(records, "");
}

TEST(Advice, TellsALeakFromACache) {
  std::vector<Record> records = detailed_records_of("cache@3 20000 1 20000\nlose@7 20000 3 300");
  records::Header& header = *records.front().mutable_header();
  Record leaks;
  leaks.mutable_table()->mutable_column()->set_metric(header.metrics_size());
  records::Metric& metric = *header.add_metrics();
  metric.set_name("leak_space");
  metric.set_unit("bytes");
  metric.set_kind(records::Metric::TABLE);
  EXPECT_EQ(profile_of(records)->find_metric("leak_space"), nullptr);
  check_advice(records, "cache@3: Never freed: 20.3 kB\n");

  leaks.mutable_table()->add_sites(2);
  leaks.mutable_table()->mutable_column()->add_values(300);
  records.insert(records.end() - 1, leaks);
  check_advice(records, "lose@7: Leaked: 300 B\ncache@3: Still reachable: 20.0 kB from one line\n");
}

TEST(Timeline, PutsEveryGaugeOnOneAxis) {
  std::vector<Record> records = detailed_records_of("f 1 | ms=2");
  test::add_gauge(records, "rss_bytes", {4096});
  test::add_gauge(records, "live_objects", {0, 4, 6, 3});
  records.emplace(records.end() - 1)->mutable_mark()->set_control("stop");
  const messages::Timeline shown = timeline(*profile_of(records), {});
  EXPECT_THAT(shown.times_ms, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(shown.series.at(0).values, ElementsAre(0, 4, 6, 3));
  EXPECT_THAT(shown.series.at(1).values, ElementsAre(0, 100, 50, -50));
  EXPECT_THAT(shown.series.at(2).values, testing::Each(4096));
  EXPECT_EQ(shown.marks.at(0).label, "Collection stopped");
  EXPECT_THAT(shown.epoch_ends_ms, ElementsAre(2));
  EXPECT_THROW(timeline(*profile_of("f 1"), {}), UserError);
}

TEST(Timeline, GoesOnWhileTheProgramAllocatesNothing) {
  std::vector<Record> records = detailed_records_of("f 1 | ms=2");
  test::add_gauge(records, "live_bytes", {0, 1, 1, 1, 1, 1});
  records.pop_back();
  EXPECT_EQ(profile_of(records)->duration_ns, 5'000'000U);
}

TEST(Timeline, KeepsExtremesWhenThinnedAndDetailWhenZoomed) {
  std::vector<std::int64_t> values(40'000, 50);
  values[777] = 900;
  values[20'001] = 1;
  std::vector<Record> records = detailed_records_of("f 1");
  test::add_gauge(records, "live_bytes", values);
  const auto profile = profile_of(records);
  const std::vector<double> thinned = timeline(*profile, {.points = 20}).series.at(0).values;
  EXPECT_THAT(thinned, AllOf(testing::Contains(900), testing::Contains(1), testing::SizeIs(testing::Le(40))));
  EXPECT_THAT(timeline(*profile, {.from_ms = 777, .to_ms = 777}).series.at(0).values, ElementsAre(50, 900, 50));
}

TEST(Graph, CountsARecursiveCallOnce) {
  const messages::Graph shown = graph(*profile_of("a;b;a;b;b 100"), {});
  EXPECT_THAT(shown.dot,
              AllOf(ContainsRegex("n1 -> n2 [^\n]*\" 100 B\""), HasSubstr("n2 -> n1"), Not(HasSubstr("n2 -> n2"))));
}

TEST(Graph, BridgesWhatItLeavesOut) {
  const messages::Graph shown = graph(*profile_of("main;a;leaf 500\nmain;b;leaf 499\nmain;tiny 1"), {.node_count = 2});
  EXPECT_EQ(shown.hidden_nodes, 3);
  EXPECT_THAT(shown.dot, ContainsRegex("n1 -> n2 [^\n]*\" 999 B\"[^\n]*dotted"));
}

TEST(Graph, KeepsNamesAsTextInGraphviz) {
  REQUIRE_TOOL("dot");
  const test::Scratch folder;
  std::vector<Record> records = test::records_of("main;f 1");
  records[1].mutable_functions()->mutable_functions(1)->set_name("x\" URL=\"y\\N&lt;\x1B\n\\");
  folder.write("graph.dot", graph(*profile_of(records), {}).dot);
  const test::Finished drawn = test::run_script(folder, "dot -Tsvg graph.dot");
  EXPECT_EQ(drawn.status, 0) << drawn.errors;
  EXPECT_THAT(drawn.output, AllOf(HasSubstr(">x&quot; URL=&quot;y\\N&amp;lt;��\\<"), Not(HasSubstr("href")),
                                  HasSubstr("heat9 user")));
}

TEST(Peek, ShowsCallersAndCallees) {
  const messages::PeekRow row = peek(*profile_of("a;f;g 30\nb;f 10\nb;g 99"), {.function = "f"}).rows.at(0);
  const auto text_of = [](const std::vector<messages::PeekCall>& calls) {
    std::string text;
    for (const messages::PeekCall& call : calls)
      text += fmt::format("{} {} {}%;", call.name, call.total, call.percent_of_function);
    return text;
  };
  EXPECT_EQ(text_of(row.callers), "a 30 75%;b 10 25%;");
  EXPECT_EQ(text_of(row.callees), "g 30 75%;");
}

Context with_numbered_lines() {
  auto text = std::make_shared<SourceText>();
  for (int line = 1; line <= 100; ++line) text->lines.push_back(fmt::format("L{}", line));
  return {.source_text = [text](const std::string& /*file*/) { return text; }};
}

std::string text_of(const messages::Listing& listing) {
  std::string text;
  for (const messages::ListingLine& line : listing.rows.at(0).lines) {
    text += line.text + (line.total != 0 ? fmt::format("={}/{} ", line.self, line.total) : " ");
  }
  return text;
}

TEST(Source, ShowsCostsInTheirSurroundingsAndSkipsLongGaps) {
  const auto profile = profile_of("main@1;f@10 5\nmain@1;f@12;std::new 7\nmain@1;f@99 1");
  EXPECT_EQ(text_of(source_listing(*profile, {}, with_numbered_lines())),
            "L7 L8 L9 L10=5/5 L11 L12=0/7 L13 L14 L15 L96 L97 L98 L99=1/1 L100 ");
  EXPECT_EQ(text_of(source_listing(*profile, {})), "=5/5 =0/7 =1/1 ");
}

TEST(Disassembly, PutsCostsAtTheCallsBetweenTheLines) {
  std::vector<Record> records = test::records_of("f@2 5\nf@3 7");
  EXPECT_THROW(disassembly(*profile_of(records), {}), UserError);
  records::Frames& frames = *test::find_record(records, Record::kFrames).mutable_frames();
  frames.mutable_frames(0)->set_address(0x15);
  frames.mutable_frames(1)->set_address(0x99);
  Context context = with_numbered_lines();
  context.machine_code = [](const profile::Function& /*function*/, std::span<const std::uint64_t> /*addresses*/) {
    const auto line = [](std::int64_t number) { return messages::SourceLine{"/src/app.cpp", number}; };
    return MachineCode{{{0x10, 1, "push", line(1)}, {0x11, 5, "call", line(2)}, {0x16, 1, "ret", line(2)}}};
  };
  EXPECT_EQ(text_of(disassembly(*profile_of(records), {}, context)), "L1 push L2 call=5/5 ret =7/7 ");
}

}  // namespace
}  // namespace heaplight::views
