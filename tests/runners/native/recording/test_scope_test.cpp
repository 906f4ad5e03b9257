// That a test's profile holds that test and nothing else, optimized or not.
#include <gmock/gmock.h>

#include "tests/runners/native/recording/recorded_run.h"

namespace heaplight::test {
namespace {

using runners::native::Scope;
using testing::HasSubstr;

constexpr const char* nothing = "0 objects, 0 bytes; in use 0, 0";

class TestScope : public testing::TestWithParam<bool> {
 protected:
  static std::string executable() { return GetParam() ? HEAPLIGHT_SCOPED_TESTS_O2 : HEAPLIGHT_SCOPED_TESTS_O0; }
  static RecordedRun run_test(const std::string& name) {
    return record_run({{executable(), "--gtest_filter=" + name}}, Scope::test);
  }
};

TEST_P(TestScope, LeavesOutTheFrameworksBookkeeping) {
  for (const char* name : {"Scope.Asserts", "Scope.Skips", "Scope.FreesWhatItDidNotAllocate"}) {
    const RecordedRun run = run_test(name);
    EXPECT_EQ(run.of(), nothing) << name;
    EXPECT_EQ(run.end.tests_begun, 1);
    EXPECT_EQ(run.end.tests_ended, 1);
    EXPECT_EQ(run.notes, "");
  }
}

TEST_P(TestScope, HoldsAMocksActionsButNotTheMock) {
  EXPECT_EQ(run_test("Scope.Mocks").of(), "2 objects, 30 bytes; in use 0, 0");
}

TEST_P(TestScope, RunsFromTheFixturesConstructorToItsDestructor) {
  const RecordedRun run = run_test("Lifetime.IsCovered");
  EXPECT_EQ(run.of(), "5 objects, 31 bytes; in use 0, 0");
  EXPECT_EQ(run.total("peak_space"), 16 + 8);
}

TEST_P(TestScope, HoldsABodyThatEndsInATailCall) {
  EXPECT_EQ(run_test("Scope.EndsInATailCall").of("Scope_EndsInATailCall_Test::TestBody"),
            "1 objects, 100 bytes; in use 1, 100");
}

TEST_P(TestScope, EndsBeforeStaticDestructors) {
  EXPECT_EQ(run_test("Scope.FillsACache").of(), "1 objects, 300 bytes; in use 1, 300");
}

TEST_P(TestScope, EndsWhenTheFixturesConstructorThrows) {
  const RecordedRun run = run_test("Throwing.NeverRuns");
  EXPECT_EQ(run.of("hold"), nothing);
  EXPECT_EQ(run.end.tests_ended, 1);
}

TEST_P(TestScope, HoldsTheThreadsItStartsAndNotesTheOthers) {
  const RecordedRun run = run_test("Background.IsLeftOut");
  EXPECT_EQ(run.of("hold"), "1 objects, 50 bytes; in use 0, 0");
  EXPECT_EQ(run.total("inuse_space"), 0);
  EXPECT_THAT(run.notes, HasSubstr("info: Threads that were started before the test made 1 allocation during it"));
}

TEST_P(TestScope, HoldsEveryInstance) {
  const RecordedRun run = run_test("Typed/*.Allocates");
  EXPECT_EQ(run.of(), "2 objects, 9 bytes; in use 2, 9");
  EXPECT_EQ(run.total("alloc_space", "Typed_Allocates_Test<double>::TestBody"), 8);
  EXPECT_EQ(run.end.tests_begun, 2);
}

TEST_P(TestScope, CountsADeathTestOnce) {
  const RecordedRun run = run_test("ScopeDeathTest.StartsItselfAgain");
  EXPECT_TRUE(run.end.status.succeeded()) << run.output;
  EXPECT_EQ(run.of(), "1 objects, 70 bytes; in use 1, 70");
}

TEST_P(TestScope, KnowsTheUsersCodeByItsFile) {
  EXPECT_EQ(run_test("Scope.InTheFrameworksNamespace").of(), "1 objects, 33 bytes; in use 1, 33");
}

TEST_P(TestScope, LeavesOutAWrapperScript) {
  const RecordedRun run =
      record_run({{"sh", "-c", "ls / && \"$0\" --gtest_filter=Lifetime.*; true", executable()}}, Scope::test);
  EXPECT_EQ(run.of(), "5 objects, 31 bytes; in use 0, 0");
}

TEST_P(TestScope, NoTestIsNotShownAsZero) {
  EXPECT_THAT(run_test("No.Such").notes, HasSubstr("undercount: Heaplight saw no test begin"));
}

INSTANTIATE_TEST_SUITE_P(Recording, TestScope, testing::Bool(),
                         [](const auto& instance) { return instance.param ? "Optimized" : "Unoptimized"; });

}  // namespace
}  // namespace heaplight::test
