#include <fmt/format.h>

#include <algorithm>

#include "tests/runners/dotnet/recording/scenario.h"

namespace heaplight::runners::dotnet {
namespace {

using DotnetTestScope = WithDotnet;

ScenarioRun recorded_test(const std::string& type, const std::string& method) {
  const auto is_test_host = [](const test::Words& words) {
    return std::ranges::any_of(words, [](const std::string& word) { return word.ends_with("testhost.dll"); });
  };
  const std::string filter = fmt::format("FullyQualifiedName~Scoped.{}.{}", type, method);
  return recorded({{"dotnet", "test", scenarios_assembly(), "--filter", filter}}, {},
                  {TestMethod{scenarios_assembly(), "Scoped." + type, method}, is_test_host});
}

ScenarioRun check_test(const std::string& type, const std::string& method, int cases, const std::string& orders) {
  ScenarioRun run = recorded_test(type, method);
  EXPECT_EQ(run.orders(), orders) << run.output << run.notes;
  EXPECT_EQ(run.end.tests_begun, cases);
  EXPECT_EQ(run.end.tests_ended, cases);
  EXPECT_THAT(run.notes, testing::Not(testing::HasSubstr("garbage")));
  return run;
}

TEST_F(DotnetTestScope, HoldsTheTestAndNothingElse) {
  const ScenarioRun run = check_test("Xunit2", "Plain", 1, "1 made, 0 in use");
  ASSERT_EQ(run.of(), "1 objects, 48 bytes; in use 0, 0");
  EXPECT_THAT(names_in(run.sites.front()), testing::EndsWith("Scoped.Xunit2.Plain;Objects.Drop"));
  EXPECT_THAT(run.notes, testing::HasSubstr("on any thread while the test and its fixture ran"));
}

TEST_F(DotnetTestScope, GoesOnAcrossAwait) {
  const ScenarioRun run = check_test("Xunit2", "Awaits", 1, "11 made, 1 in use");
  EXPECT_GE(run.of_type("byte[]", "alloc_space"), std::filesystem::file_size(scenarios_assembly()));
  EXPECT_GT(run.end.duration_ns, 15'000'000U);
}

TEST_F(DotnetTestScope, WaitsForAReturnedTask) { check_test("Xunit2", "ReturnsTask", 1, "1 made, 0 in use"); }

TEST_F(DotnetTestScope, StaysOpenWhereNoTaskTellsTheEnd) {
  const ScenarioRun run = check_test("Xunit2", "AsyncVoid", 1, "1000001 made, 0 in use");
  EXPECT_THAT(run.notes, testing::HasSubstr("also holds what your code allocated after it"));
}

TEST_F(DotnetTestScope, EndsEachCaseThatThrows) { check_test("Xunit2", "Throws", 2, "211 made, 0 in use"); }

TEST_F(DotnetTestScope, HoldsXunitsFixture) { check_test("Xunit2Fixture", "Inherited", 1, "111111 made, 0 in use"); }

TEST_F(DotnetTestScope, HoldsNUnitsFixture) { check_test("NUnitFixture", "Cases", 2, "2203 made, 0 in use"); }

TEST_F(DotnetTestScope, HoldsMSTestsFixture) { check_test("MSTestFixture", "Fails", 1, "1111 made, 0 in use"); }

}  // namespace
}  // namespace heaplight::runners::dotnet
