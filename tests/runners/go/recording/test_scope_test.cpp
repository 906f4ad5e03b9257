#include <gmock/gmock.h>

#include <regex>

#include "tests/runners/go/recording/recorded_go.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using runners::go::Scope;
using testing::HasSubstr;
using testing::Not;

constexpr const char* nothing = "0 objects, 0 bytes; in use 0, 0";
constexpr const char* forty_orders = "40 objects, 1920 bytes; in use 40, 1920";
constexpr const char* five_buffers_gone = "5 objects, 5120 bytes; in use 0, 0";

class GoTest : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("go"); }
};

TEST_F(GoTest, HoldsTheTestAndNothingElse) {
  const GoExecutable tests("scoped", Scope::test);
  for (const char* name : {"TestEmpty", "TestBookkeeping", "TestAsserts"}) {
    const GoRun run = tests.run(name);
    EXPECT_EQ(run.of(), nothing) << name;
    EXPECT_EQ(run.notes, "") << name;
    EXPECT_TRUE(run.end.test_began && run.end.test_ended && run.end.status.succeeded()) << run.output;
    EXPECT_GE(run.gauges.at("live_bytes").size(), 2);
  }
  const GoRun keep = tests.run("TestKeep");
  EXPECT_EQ(keep.of(), "1200 objects, 1033600 bytes; in use 200, 9600");
  EXPECT_EQ(keep.output, "PASS\n");
  EXPECT_THAT(keep.collections, testing::IsEmpty());
  EXPECT_EQ(tests.run("TestBookkeeping").collections.size(), 1);
  EXPECT_FALSE(tests.run("TestNoSuchTest").end.test_began);
  EXPECT_EQ(tests.run("TestCountsItsOwn").output, "1 allocation, 3 goroutines\nPASS\n");
}

TEST_F(GoTest, RecordsEveryKindOfTest) {
  const GoExecutable tests("scoped", Scope::test);
  for (const auto& [name, orders] : std::map<std::string, int>{{"TestUnnamed", 2},
                                                               {"TestFamily", 21},
                                                               {"TestFamily/a", 11},
                                                               {"TestExternal", 12},
                                                               {"ExampleOrders", 6},
                                                               {"FuzzOrders", 9},
                                                               {"FuzzOrders/seed#1", 5},
                                                               {"TestLazy", 103}}) {
    const GoRun run = tests.run(name);
    EXPECT_EQ(run.total("alloc_objects", ".Orders"), orders) << name;
    EXPECT_TRUE(run.end.test_ended && run.end.status.succeeded()) << name << run.output;
  }
  EXPECT_EQ(tests.run("TestLazy", {.warm_up = true}).of(), "3 objects, 144 bytes; in use 3, 144");
}

TEST_F(GoTest, RecordsABenchmarkWhileItsTimerRuns) {
  const GoExecutable tests("scoped", Scope::test);
  const auto check = [&](const std::string& name, int operations, int buffers, const GoOptions& options = {}) {
    const GoRun run = tests.run(name, options);
    EXPECT_EQ(run.end.operations, operations) << name << run.output;
    EXPECT_EQ(run.total("alloc_objects"), buffers) << name;
    EXPECT_EQ(run.total("alloc_space"), 1024 * buffers) << name;
    EXPECT_EQ(run.notes, "") << name;
  };
  check("BenchmarkPlain", 50, 100);
  check("BenchmarkPlain", 50, 100, {.warm_up = true});
  check("BenchmarkExternal", 50, 100);
  check("BenchmarkSizes/three", 50, 150);
  check("BenchmarkSizes", 100, 200);
  check("BenchmarkSizes", 2, 4, {.arguments = {"-test.benchtime=1x"}});
  if (tests.minor_version() < 24) return;
  check("BenchmarkLoop", 50, 100);
  check("BenchmarkLoop", 50, 100, {.warm_up = true});
  check("BenchmarkLoop", 1, 2, {.arguments = {"-test.benchtime=1x"}});
}

TEST_F(GoTest, HasAProfileHoweverItEnds) {
  const GoExecutable tests("scoped", Scope::test);
  for (const auto& [name, status] : std::map<std::string, int>{
           {"TestPanics", 2}, {"TestSubtestPanics", 2}, {"TestExits", 3}, {"TestLogFatal", 1}, {"TestFatal", 1}}) {
    const GoRun run = tests.run(name);
    EXPECT_EQ(run.of(".Orders"), forty_orders) << name;
    EXPECT_EQ(run.of(".Buffers"), five_buffers_gone) << name;
    EXPECT_EQ(run.end.status.code, status) << name;
    EXPECT_THAT(run.notes, Not(HasSubstr("The program"))) << name;
  }
  const auto check_crash = [&](const std::string& name, const char* message, const GoOptions& options = {}) {
    const GoRun run = tests.run(name, options);
    EXPECT_EQ(run.of(".Orders"), forty_orders) << name;
    EXPECT_THAT(run.output, HasSubstr(message));
    EXPECT_EQ(run.end.status.code, 2) << name;
    EXPECT_THAT(run.notes, HasSubstr("INFO: The program died before a last collection")) << name;
  };
  check_crash("TestGoroutinePanics", "panic: stop");
  check_crash("TestDeadlocks", "all goroutines are asleep");
  check_crash("TestWaits", "test timed out", {.arguments = {"-test.timeout=2s"}});

  const GoRun stopped = tests.run("TestWaits", {.stop_when = [](const GoRun& run) { return !run.output.empty(); }});
  EXPECT_EQ(stopped.of(".Orders"), forty_orders);
  EXPECT_EQ(stopped.of(".Buffers"), five_buffers_gone);
  EXPECT_EQ(stopped.end.status.signal, SIGTERM);
  EXPECT_TRUE(stopped.end.was_stopped);
}

TEST_F(GoTest, HasWholeStacksWithInlinedFramesAndTypes) {
  const GoExecutable tests("scoped", Scope::test);
  const GoRun run = tests.run("TestDeep");
  ASSERT_EQ(run.sites.size(), 1);
  const GoSite& site = run.sites[0];
  const GoFrame &leaf = site.frames[0], &caller = site.frames[1];
  EXPECT_EQ(leaf.function.name(), "example.com/programs/scoped.newOrder");
  EXPECT_EQ(leaf.function.file(), HEAPLIGHT_GO_PROGRAMS "/scoped/scoped.go");
  EXPECT_EQ(leaf.frame.line(), 36);
  EXPECT_EQ(caller.frame.line(), 32);
  EXPECT_TRUE(leaf.frame.is_inlined() && !caller.frame.is_inlined() && !leaf.function.is_system());
  EXPECT_EQ(leaf.frame.address(), caller.frame.address());
  EXPECT_EQ(site.size_class, 6);
  EXPECT_EQ(site.type, run.header.knows_types() ? "scoped.order" : "");
  if (tests.minor_version() < 23) {
    EXPECT_THAT(run.notes, HasSubstr("deeper than Go records"));
    return;
  }
  EXPECT_EQ(caller.function.line(), 30);
  EXPECT_EQ(site.frames.size(), 205);
  EXPECT_EQ(site.frames.back().function.name(), "testing.tRunner");
  EXPECT_TRUE(site.frames.back().function.is_system());
}

TEST_F(GoTest, SaysWhereItIsNotExact) {
  const GoExecutable tests("scoped", Scope::test);
  const GoRun tiny = tests.run("TestTiny");
  EXPECT_EQ(tiny.total("alloc_objects"), 250);
  EXPECT_THAT(tiny.notes, HasSubstr("shared 16-byte blocks"));
  const GoRun served = tests.run("TestServed");
  EXPECT_EQ(served.total("alloc_objects", ".Orders"), 4);
  EXPECT_THAT(served.notes, HasSubstr("Goroutines from before the test run example.com/programs/scoped.serve."));
  // The standard error is 0.6%.
  const GoRun sampled = tests.run("TestMany", {.sample_bytes = 4096});
  EXPECT_NEAR(sampled.total("alloc_objects"), 100'000, 5'000);
  EXPECT_NEAR(sampled.total("alloc_space"), 102'400'000, 5'120'000);
}

TEST_F(GoTest, AgreesWithPprof) {
  const GoExecutable tests("scoped", Scope::test);
  const Scratch scratch;
  std::ignore = tests.go({"test", "-vet=off", "-run=TestMixed", "-memprofilerate=1", "-o", scratch / "plain",
                          "-memprofile", scratch / "profile"});
  const GoRun run = tests.run("TestMixed");
  for (const std::string metric : {"alloc_space", "alloc_objects", "inuse_space", "inuse_objects"}) {
    std::map<std::string, std::int64_t> ours, theirs;
    for (const GoSite& site : run.sites) {
      const std::string& name = site.frames[0].function.name();
      if (name.starts_with("example.com") && site.values.at(metric) != 0) ours[name] += site.values.at(metric);
    }
    const std::string top = tests.go({"tool", "pprof", "-top", "-nodefraction=0", "-unit=B", "-focus=TestMixed",
                                      "-sample_index=" + metric, scratch / "profile"});
    const std::regex row(R"(\n *([1-9]\d*)B? .* (example\.com\S+))");
    for (std::sregex_iterator match(top.begin(), top.end(), row); match != std::sregex_iterator(); ++match) {
      theirs[match->str(2)] = std::stoll(match->str(1));
    }
    EXPECT_GE(theirs.size(), 2) << top;
    EXPECT_EQ(ours, theirs) << metric;
  }
}

}  // namespace
}  // namespace heaplight::test
