// That what is lost is told from what is reachable, with each allocator.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/runners/native/recording/recorded_run.h"

namespace heaplight::test {
namespace {

using runners::native::Scope;
using testing::HasSubstr;

std::string leaks_of(const RecordedRun& run) {
  if (!run.error_bounds.contains("leak_space")) return "unknown";
  const std::int64_t bound = run.error_bounds.at("leak_space");
  return fmt::format("{} objects, {} bytes{}", run.total("leak_objects"), run.total("leak_space"),
                     bound != 0 ? fmt::format(" and up to {} more", bound) : "");
}

/// The parameter is the library to preload.
class LeakScan : public testing::TestWithParam<const char*> {
 protected:
  static RecordedRun run(const Words& command, Scope scope, const RecordingOptions& options = {}) {
    RecordedRun run = record_run({command, {}, {{"LD_PRELOAD", GetParam()}}}, scope, options);
    EXPECT_THAT(run.output, testing::Not(HasSubstr("cannot be preloaded")));
    return run;
  }

  static RecordedRun run_test(const std::string& name, const RecordingOptions& options = {}) {
    return run({HEAPLIGHT_LEAKY_TESTS, "--gtest_filter=" + name}, Scope::test, options);
  }

  static void check(const std::string& name, const std::string& expected) {
    const RecordedRun run = run_test(name);
    EXPECT_EQ(leaks_of(run), expected) << name << '\n' << run.notes;
    EXPECT_EQ(run.total("leak_objects", "lose"), run.total("leak_objects")) << name;
    EXPECT_TRUE(run.end.status.succeeded()) << run.output;
  }
};

TEST_P(LeakScan, FindsWhatNothingPointsTo) {
  check("Lost.Nothing", "0 objects, 0 bytes");
  check("Lost.Plainly", "2 objects, 1049276 bytes");
  check("Lost.InACycleAndBehindIt", "3 objects, 301400 bytes");
  check("Lost.WithNoDescriptorLeft", "1 objects, 700 bytes");
}

TEST_P(LeakScan, FindsThemAmongManyThatAreReachable) {
  const RecordedRun run = run_test("Lost.AmongMany");
  // They cover 17 MB of addresses, so now and then some number in the program looks like a pointer to one.
  EXPECT_THAT(run.total("leak_objects"), testing::AllOf(testing::Ge(99'990), testing::Le(100'000)));
  EXPECT_EQ(run.total("leak_space", "lose"), 170 * run.total("leak_objects"));
}

TEST_P(LeakScan, IsNotFooledByStalePointers) {
  check("Lost.BehindFreedMemory", "4 objects, 2800 bytes");
  check("Lost.BehindTheDeadStack", "1 objects, 700 bytes");
  check("Lost.BesideTheAllocatorsChunks", "1 objects, 100008 bytes");
  check("Lost.InThreadsThatEnded", "6 objects, 4200 bytes");
  check("Lost.BelowARunningThread", "1 objects, 700 bytes");
}

TEST_P(LeakScan, RaisesNoFalseAlarm) {
  for (const std::string name :
       {"FromAStaticMadeOnFirstUse", "ThroughOlderBlocks", "ByAnInteriorPointer", "AsAnEmptyArray",
        "FromThreadLocalStorage", "FromMappedMemory", "FromAHugeReservation", "BeyondAGuardPage",
        "FromAThreadThatBlocksSignals", "FromARegister", "FromABlockThatIsBeingResized", "AsTheRuntimesOwn"}) {
    check("Reachable." + name, "0 objects, 0 bytes");
  }
}

TEST_P(LeakScan, TheLastInstanceDecides) { check("Lost/Instances.*", "2 objects, 2100 bytes"); }

TEST_P(LeakScan, ACrashLeavesThemUnknown) { EXPECT_EQ(leaks_of(run_test("Lost.BeforeACrash")), "unknown"); }

TEST_P(LeakScan, WhatAChildLeavesIsAnErrorBound) {
  check("Lost.InAChildToo", "1 objects, 700 bytes and up to 60 more");
}

TEST_P(LeakScan, EstimatesThemInASampledTest) {
  const RecordedRun run = run_test("Lost.AmongMany", {.sample_bytes = 4096});
  EXPECT_NEAR(static_cast<double>(run.total("leak_objects", "lose")), 100'000, 15'000);
  EXPECT_EQ(run.total("leak_objects", "keep"), 0);
}

TEST_P(LeakScan, ScansAProgramAtItsExit) {
  EXPECT_EQ(leaks_of(run({HEAPLIGHT_LEAKY_PROGRAM}, Scope::program)), "4 objects, 320 bytes");
  // The variables of `main` are still alive.
  EXPECT_EQ(leaks_of(run({HEAPLIGHT_LEAKY_PROGRAM, "exit"}, Scope::program)), "3 objects, 300 bytes");
  EXPECT_EQ(leaks_of(run({HEAPLIGHT_LEAKY_PROGRAM, "_exit"}, Scope::program)), "unknown");
}

INSTANTIATE_TEST_SUITE_P(Leaks, LeakScan, testing::Values("", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"),
                         [](const auto& instance) {
                           const std::string library = instance.param;
                           return library.empty() ? "glibc" : library.substr(3, library.find('.') - 3);
                         });

TEST(TestLeaks, IncludeTinyBlocks) {
  EXPECT_EQ(leaks_of(record_run({{HEAPLIGHT_LEAKY_TESTS, "--gtest_filter=Lost.InTinyBlocks"}}, Scope::test)),
            "4 objects, 33 bytes");
}

TEST(TestLeaks, AreUnknownIfAThreadCannotBeStopped) {
  const RecordedRun run = record_run({{HEAPLIGHT_LEAKY_TESTS, "--gtest_filter=Lost.UnderADebugger"}}, Scope::test);
  EXPECT_TRUE(run.end.status.succeeded()) << run.output;
  EXPECT_EQ(leaks_of(run), "unknown");
  EXPECT_THAT(run.notes, HasSubstr("could not be stopped"));
}

TEST(ProgramLeaks, LeaveOutWhatABlockFromAPausePointsTo) {
  const Scratch scratch;
  const auto control = [&](const RecordSums& run) -> std::optional<std::string> {
    if (run.marks.size() == 2) scratch.write("started", "");
    return run.output.empty() ? "stop" : "start";
  };
  const RecordedRun run =
      record_run({{HEAPLIGHT_LEAKY_PROGRAM, "paused"}, scratch.path()}, Scope::program, {.control = control});
  EXPECT_EQ(run.total("inuse_space"), 300 + 7 + 20 + 50);
  EXPECT_EQ(leaks_of(run), "4 objects, 320 bytes");
}

TEST(ProgramLeaks, AreUnknownWhenSampled) {
  const RecordedRun run = record_run({{HEAPLIGHT_LEAKY_PROGRAM}}, Scope::program, {.sample_bytes = 8});
  EXPECT_EQ(leaks_of(run), "unknown");
  EXPECT_THAT(run.notes, HasSubstr("a sampled program is not scanned"));
}

TEST(ProgramLeaks, AreUnknownInTheProgramsOwnSandbox) {
  const RecordedRun run = record_run({{HEAPLIGHT_LEAKY_PROGRAM, "seccomp"}});
  EXPECT_TRUE(run.end.status.succeeded());
  EXPECT_EQ(leaks_of(run), "unknown");
  EXPECT_THAT(run.notes, HasSubstr("seccomp"));
}

}  // namespace
}  // namespace heaplight::test
