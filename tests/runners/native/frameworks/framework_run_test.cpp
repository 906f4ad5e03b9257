// Whole runs of programs/test_cases.cpp, with the real Catch2 and doctest.
#include <gmock/gmock.h>

#include <csignal>

#include "runners/native/framework_choice.h"
#include "runners/registry.h"
#include "tests/runners/native/heard_run.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using records::Outcome;
using test::HeardRun;
using testing::HasSubstr;

constexpr const char* source = HEAPLIGHT_SOURCE_DIR "/tests/runners/native/frameworks/programs/test_cases.cpp";

class Scoping : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    REQUIRE_PRESENT(fs::exists(program), GetParam());
    request.launch.custom_build = {.folder = PROGRAMS, .executable = program};
    request.launch.settings_folder = HEAPLIGHT_SOURCE_DIR;
  }

  HeardRun profile(const std::string& name) {
    HeardRun heard;
    request.name = name;
    runner_for_file(source)->profile_test(request, heard);
    return heard;
  }

  /// Of a test that must pass and free all that it allocates.
  std::int64_t bytes(const std::string& name) {
    const HeardRun heard = profile(name);
    EXPECT_EQ(heard.result(), Outcome::PASSED) << name << heard.printed;
    EXPECT_EQ(heard.total("inuse_space"), 0) << name;
    EXPECT_EQ(heard.notes, "") << name;
    return heard.total("alloc_space");
  }

  static bool is(std::string_view framework) { return GetParam().starts_with(framework); }
  static std::string template_name() { return is("doctest") ? "generic" : "typed"; }

  fs::path program = fs::path(PROGRAMS) / GetParam();
  TestRequest request{.file = source};
};

/// What does not depend on the compiler.
class Driving : public Scoping {};

TEST_P(Scoping, HoldsTheBodyItsFixtureAndItsThreadsButNoBookkeeping) {
  EXPECT_EQ(bytes("only asserts"), 0);
  EXPECT_EQ(bytes("has sections"), 2 * 100 + 10 + 1);
  EXPECT_EQ(bytes("has a fixture"), 1 + 4 + 2);
  EXPECT_EQ(bytes(template_name()), 1 + 8);
  EXPECT_GT(profile("starts a thread").total("alloc_space"), 50);
  EXPECT_EQ(profile("ends in a tail call").total("inuse_objects"), 1);
  EXPECT_EQ(profile("fills a cache").total("inuse_space"), 300);
  EXPECT_EQ(profile("loses a block").total("leak_space"), 24);
  if (!is("doctest")) {
    EXPECT_EQ(bytes("generates"), 321);
  }
  if (is("catch2_3")) {
    EXPECT_EQ(bytes("keeps its fixture"), 1 + 10 + 20 + 2);
  }
}

TEST_P(Scoping, NamesTheTestsFrameAndCountsTheFrameworksAsSystemCode) {
  EXPECT_THAT(profile("has a fixture").users_functions,
              testing::ElementsAre(testing::Pair(source, HasSubstr("TEST_CASE_has_a_fixture"))));
}

TEST_P(Driving, KnowsTheFrameworkByItsSymbols) {
  EXPECT_EQ(framework_of(program, "TEST(A, B) {}").name(), is("doctest") ? "doctest" : "Catch2");
}

TEST_P(Driving, RunsOnlyTheTestWhoseNameLooksLikeAFilter) {
  std::int64_t size = 100;
  for (const char* name : {"push", "PUSH", "push*", "push?", "push, pop", "*", "~push", "[push] <&>", R"("push" a\b\)",
                           "--help", "exclude:push", "#1 grö\\e", "Scenario: a story", "wrapped once"}) {
    EXPECT_EQ(bytes(name), ++size) << name;
  }
  EXPECT_EQ(bytes("is hidden"), 6);
  EXPECT_THAT(test::error_of([&] { profile("has section"); }), HasSubstr("Did you mean has sections?"));
}

TEST_P(Driving, ListsWhatTheTextHasAndWhatItHides) {
  test::ListeningHost host;
  std::map<std::string, int> lines;
  for (const ListedTest& test : runner_for_file(source)->list_tests(request, host)) lines[test.name] = test.line;
  const std::string instance = is("doctest") ? "generic<double>" : "typed - double";
  EXPECT_EQ(lines.at("wrapped once"), lines.at("fails") - 2);
  EXPECT_EQ(bytes(instance), 8);
  EXPECT_EQ(profile(instance).header.test().line(), lines.at(instance));
}

TEST_P(Driving, TellsHowTheTestEndedAndKeepsItsProfile) {
  for (const auto& [name, result] :
       {std::pair{"fails", Outcome::FAILED}, {"aborts", Outcome::CRASHED}, {"exits", Outcome::FAILED}}) {
    const HeardRun heard = profile(name);
    EXPECT_EQ(heard.result(), result) << name;
    EXPECT_EQ(heard.total("alloc_space"), 5) << name;
  }
  EXPECT_EQ(profile("throws").result(), Outcome::FAILED);
  if (is("catch2_3")) {
    EXPECT_EQ(profile("skips").result(), Outcome::SKIPPED);
  }
}

TEST_P(Driving, WarmsUpWithEverySection) {
  request.launch.warm_up = true;
  EXPECT_EQ(bytes("fills a cache"), 7);
  EXPECT_EQ(bytes("has sections"), 211);
  EXPECT_EQ(bytes(template_name()), 9);
  EXPECT_EQ(bytes("PUSH"), 102);

  const HeardRun failed = profile("fails at first");
  EXPECT_TRUE(failed.header.is_warmed_up());
  EXPECT_EQ(failed.result(), Outcome::FAILED);
  EXPECT_EQ(failed.total("alloc_space"), 5);
  EXPECT_THAT(failed.notes, HasSubstr("failed in its warm-up"));

  const HeardRun crashed = profile("aborts");
  EXPECT_EQ(crashed.outcome.value().signal(), SIGABRT);
  EXPECT_THAT(crashed.notes, HasSubstr("did not get past the test's warm-up"));
}

TEST_P(Driving, TakesTheUsersOptionsButNotAnotherChoiceOfTests) {
  request.launch.arguments = {"-c", "first", "push", "-r", "junit", "--out=/nowhere/at/all"};
  if (is("doctest")) request.launch.arguments = {"-sc=first", "-tc=push", "-r=junit", "--out=/nowhere/at/all"};
  EXPECT_EQ(bytes("has sections"), 110);
}

TEST_P(Driving, FindsTheInvocationThatCTestDiscoveredForATest) {
  TestProgram discovered{.executable = program};
  for (const std::string filter : {"push", "push\\, pop", "push\\, pop\\, push"}) {
    discovered.invocations.push_back({{{program, (is("doctest") ? "--test-case=" : "") + filter}, "/" + filter}});
  }
  EXPECT_EQ(invocation_for(framework_of(program, ""), discovered, "push, pop").command.directory, "/push\\, pop");
}

std::string name_of(const testing::TestParamInfo<std::string>& instance) { return instance.param; }

INSTANTIATE_TEST_SUITE_P(Frameworks, Scoping,
                         testing::Values("catch2_2_O0", "catch2_2_O2", "catch2_2_clang", "catch2_3_O0", "catch2_3_O2",
                                         "doctest_O0", "doctest_O2"),
                         name_of);
INSTANTIATE_TEST_SUITE_P(Frameworks, Driving, testing::Values("catch2_2_O2", "catch2_3_O2", "doctest_O2"), name_of);

}  // namespace
}  // namespace heaplight::runners::native
