#include <gmock/gmock.h>

#include <csignal>

#include "tests/runners/go/recording/recorded_go.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using runners::go::Scope;
using testing::HasSubstr;

class GoProgram : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("go"); }
};

TEST_F(GoProgram, IsRecordedFromItsFirstInitToItsExit) {
  const GoExecutable program("whole", Scope::program);
  const auto check = [&](const std::string& action, int orders, runners::ExitStatus status) {
    GoRun run = program.run(action);
    EXPECT_EQ(run.total("alloc_objects", ".Buffers"), 9) << action;
    EXPECT_EQ(run.total("inuse_objects", ".Orders"), orders) << action;
    EXPECT_EQ(run.end.status.code, status.code) << action << run.output;
    EXPECT_EQ(run.end.status.signal, status.signal) << action;
    EXPECT_THAT(run.notes, testing::Not(HasSubstr("UNDERCOUNT"))) << action;
    return run;
  };
  EXPECT_EQ(check("return", 40, {}).total("inuse_objects", ".Buffers"), 0);
  check("exit", 40, {.code = 7});
  check("panic", 40, {.code = 2});
  check("goexit", 42, {});
  check("interrupt", 40, {.signal = SIGINT});
  EXPECT_EQ(check("catch", 40, {}).output, "terminated\n");
  EXPECT_THAT(program.run("kill").notes, HasSubstr("UNDERCOUNT: The program was killed"));

  EXPECT_EQ(program.run("child", {.environment = {{"GODEBUG", std::nullopt}}}).output, ",\n0\n");
  EXPECT_EQ(program.run("child", {.environment = {{"GODEBUG", "madvdontneed=1"}}}).output, "madvdontneed=1,\n0\n");
}

TEST_F(GoProgram, TellsOfEachCollectionAndLeavesItsOutputAlone) {
  const GoExecutable program("whole", Scope::program);
  const GoRun run = program.run("collect");
  EXPECT_THAT(run.output, testing::MatchesRegex("(gc ){20}"));
  ASSERT_EQ(run.collections.size(), 20);
  const records::Collection& last = run.collections.back();
  EXPECT_EQ(last.number(), 20);
  EXPECT_TRUE(last.is_forced());
  EXPECT_EQ(last.size_step(), 0);
  EXPECT_NEAR(last.heap_goal(), 4 << 20, 1 << 20);
  EXPECT_NEAR(last.heap_before() - last.heap_after(), 100 * 1024, 64 * 1024);
  EXPECT_GE(last.processors(), 1);
  EXPECT_GT(last.start_ns(), run.collections.front().start_ns());
  EXPECT_LE(last.start_ns(), run.end.duration_ns);
  Words phases;
  for (const auto& phase : last.phases()) phases.push_back(phase.name());
  EXPECT_EQ(phases, (Words{"Sweep termination", "Mark and scan", "Assist", "Background", "Idle", "Mark termination"}));
  EXPECT_EQ(last.duration_ns(), last.phases(0).clock_ns() + last.phases(1).clock_ns() + last.phases(5).clock_ns());
  EXPECT_GT(run.gauges.at("rss_bytes").back(), 1 << 20);

  const GoRun traced = program.run("collect", {.environment = {{"GODEBUG", "gctrace=1"}}});
  EXPECT_THAT(traced.output, HasSubstr("gc 20 @"));
  EXPECT_EQ(traced.collections.size(), 20);
}

TEST_F(GoProgram, HasNoGoalWhileTheCollectorIsOff) {
  const GoRun run = GoExecutable("whole", Scope::program).run("collect", {.environment = {{"GOGC", "off"}}});
  ASSERT_EQ(run.collections.size(), 20);
  EXPECT_FALSE(run.collections.back().has_heap_goal());
  EXPECT_NEAR(run.collections.back().heap_before() - run.collections.back().heap_after(), 100 * 1024, 64 * 1024);
}

TEST_F(GoProgram, ObeysItsControls) {
  const GoExecutable program("whole", Scope::program);
  const Words controls{"snapshot", "collect"};
  std::size_t used = 0;
  std::vector<std::int64_t> in_use;
  const auto control = [&](const GoRun& run) -> std::optional<std::string> {
    if (run.output.empty() || run.marks.size() < used) return std::nullopt;
    if (in_use.size() < used) in_use.push_back(run.total("inuse_objects", ".Buffers"));
    return used < controls.size() ? std::optional(controls[used++]) : std::nullopt;
  };
  const GoRun run = program.run("wait", {.stop_when = [&](auto&) { return in_use.size() == 2; }, .control = control});
  EXPECT_EQ(run.marks, controls);
  EXPECT_THAT(in_use, testing::ElementsAre(14, 0));
}

}  // namespace
}  // namespace heaplight::test
