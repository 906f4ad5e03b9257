// Programs that run to their end.
#include <gmock/gmock.h>

#include "tests/runners/dart/recording/recorded_dart.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(DartProgram, HasExactCountsSizesAndLines) {
  REQUIRE_TOOL("dart");
  DartHost host;
  EXPECT_TRUE(host.record("return").status.succeeded());
  const RecordSums& run = host.run;
  EXPECT_EQ(run.output, "100\n");
  EXPECT_EQ(run.of("keep"), "500 objects, 16000 bytes; in use 500, 16000");
  EXPECT_EQ(run.of("drop"), "600 objects, 19200 bytes; in use 0, 0");
  EXPECT_EQ(run.of("hold"), "100 objects, 3200 bytes; in use 0, 0");
  EXPECT_EQ(host.history_of("Order"), "end: 500 live, 900 allocated\n");
  EXPECT_THAT(run.notes, Not(HasSubstr("undercount")));

  const auto& frames = run.site_in("Crate.pack").frames;
  EXPECT_EQ(frames.back().file, shop_file());
  EXPECT_EQ(frames.back().line, shop_line("return Order(id, null)"));
  EXPECT_EQ(frames.rbegin()[1].line, shop_line("crate.pack()"));
  EXPECT_EQ(run.site_in("hold").frames.rbegin()[1].line, shop_line("hold();"));
  EXPECT_FALSE(frames.back().is_system);
  EXPECT_TRUE(frames.front().is_system);
  EXPECT_EQ(run.site_in("twice").frames.back().line, shop_line("void twice()"));
  EXPECT_THAT(run.notes, HasSubstr("several lines make the same call"));

  for (const char* gauge : {"live_bytes", "capacity_bytes", "external_bytes", "rss_bytes"}) {
    EXPECT_GE(run.gauges.at(gauge).size(), 2) << gauge;
  }
  ASSERT_FALSE(run.collections.empty());
  EXPECT_TRUE(run.collections.back().is_forced());
  EXPECT_TRUE(std::ranges::is_sorted(run.epoch_ends_ns));
}

TEST(DartProgram, CountsMoreThanTheDefaultBufferHoldsEvenOnceOptimized) {
  REQUIRE_TOOL("dart");
  DartHost host;
  host.record("flood");
  EXPECT_EQ(host.run.of("drop"), "320000 objects, 10240000 bytes; in use 0, 0");
  EXPECT_THAT(host.run.notes, Not(HasSubstr("undercount")));
}

TEST(DartProgram, IsCountedUpToExit) {
  REQUIRE_TOOL("dart");
  DartHost host;
  EXPECT_EQ(host.record("exit", {.traced_types = {"Ordre", "List"}}).status.code, 3);
  EXPECT_EQ(host.history_of("Order"), "end: 500 live, 500 allocated\n");
  EXPECT_THAT(host.run.notes,
              AllOf(HasSubstr("no class Ordre to trace. Did you mean Order?"), HasSubstr("List is abstract")));
}

TEST(DartProgram, IsCountedUpToAnUncaughtError) {
  REQUIRE_TOOL("dart");
  DartHost host;
  EXPECT_EQ(host.record("throw", {.traced_types = {"StateError"}}).status.code, 255);
  EXPECT_THAT(host.run.output, HasSubstr("out of stock"));
  EXPECT_EQ(host.history_of("Order"), "end: 500 live, 500 allocated\n");
  EXPECT_EQ(host.of_type("StateError", "alloc_objects"), 1);
}

TEST(DartProgram, TellsIsolatesApartAndCountsTheirHeapOnce) {
  REQUIRE_TOOL("dart");
  DartHost host;
  host.record("isolates");
  EXPECT_THAT(host.thread_names, ElementsAre("main", "packer"));
  EXPECT_EQ(host.run.site_in("Crate.pack").thread, 2);
  EXPECT_EQ(host.history_of("Order"), "end: 500 live, 520 allocated\n");
  EXPECT_THAT(host.run.notes, Not(HasSubstr("undercount")));
}

TEST(DartProgram, KeepsATestToItsWindow) {
  REQUIRE_TOOL("dart");
  DartHost host;
  const auto recorded = host.record("test", {.is_test = true});
  EXPECT_EQ(recorded.tests_begun, 1);
  EXPECT_EQ(recorded.tests_ended, 1);
  EXPECT_EQ(host.of_type("Order", "alloc_objects"), 50);
  EXPECT_EQ(host.of_type("Order", "inuse_objects"), 40);
  EXPECT_EQ(host.run.of("keep"), "40 objects, 1280 bytes; in use 40, 1280");
}

TEST(DartProgram, HasNoRecordAfterACompileError) {
  REQUIRE_TOOL("dart");
  const Scratch scratch;
  const auto file = scratch.write("broken.dart", "void main() { missing(); }");
  DartHost host;
  EXPECT_THAT(error_of([&] { runners::dart::record({.arguments = {"dart", file}}, {}, {}, host); }),
              AllOf(HasSubstr("did not compile"), HasSubstr("broken.dart:1:15")));
  EXPECT_EQ(host.record_count, 0);
}

}  // namespace
}  // namespace heaplight::test
