// Whole runs, with the real GoogleTest and the agent.
#include <gmock/gmock.h>

#include <csignal>

#include "runners/registry.h"
#include "runners/text/words.h"
#include "tests/runners/native/heard_run.h"
#include "tests/runners/native/scratch_project.h"
#include "tests/support/user_error.h"

namespace heaplight::runners {
namespace {

using records::Outcome;
using testing::HasSubstr;

struct Heard : test::HeardRun {
  [[nodiscard]] std::string tests_run() const {
    constexpr std::string_view mark = "[ RUN      ]";
    std::string names;
    for (const std::string& line : split(printed, "\n")) {
      if (line.starts_with(mark)) names += line.substr(mark.size());
    }
    return names.empty() ? names : names.substr(1);
  }
};

class TestRun : public testing::Test {
 protected:
  TestRun() {
    std::filesystem::copy_file(FIXTURE_FOLDER "/every_kind.cpp", project / "every_kind.cpp");
    write_lists("");
  }

  /// The tests were compiled with Heaplight, so the project only links them.
  void write_lists(const std::string& more) const {
    project.write_lists("add_executable(kinds unit_test.cpp every_kind.cpp \"" EVERY_KIND_OBJECT
                        "\")\n"
                        "set_source_files_properties(every_kind.cpp PROPERTIES HEADER_FILE_ONLY ON)\n" +
                        more);
  }

  Heard profile(const std::string& name, const std::string& stop_at = "") {
    Heard heard;
    heard.stop_at = stop_at;
    const auto file = project / "every_kind.cpp";
    runner_for_file(file)->profile_test({.file = file, .name = name, .launch = launch}, heard);
    return heard;
  }

  std::string error(const std::string& name) {
    return test::error_of([&] { profile(name); });
  }

  test::ScratchProject project;
  Launch launch;
};

TEST_F(TestRun, SaysWhatWasProfiledAndWhere) {
  const Heard heard = profile("Ends.Passing");
  const records::Header& header = heard.header;
  EXPECT_EQ(header.runner(), "native");
  EXPECT_EQ(header.title(), "Ends.Passing");
  EXPECT_EQ(header.test().file(), project / "every_kind.cpp");
  EXPECT_EQ(header.test().line(), 15);
  EXPECT_EQ(header.project_root(), (project / "every_kind.cpp").parent_path());
  EXPECT_EQ(header.build().target(), "kinds");
  EXPECT_TRUE(header.build().is_private());
  EXPECT_EQ(heard.notes, "The project has no build folder, so Heaplight made its own.\n");
}

TEST_F(TestRun, RunsEveryInstanceOfAFoundNameAndOnlyOneOfAFullName) {
  EXPECT_EQ(profile("Ends.Passing").tests_run(), "Ends.Passing");
  EXPECT_EQ(profile("Valued.Works").tests_run(), "Small/Valued.Works/0 Small/Valued.Works/1 Large/Valued.Works/0");
  EXPECT_EQ(profile("Small/Valued.Works").tests_run(), "Small/Valued.Works/0 Small/Valued.Works/1");
  EXPECT_EQ(profile("Small/Valued.Works/1").tests_run(), "Small/Valued.Works/1");
  EXPECT_EQ(profile("Typed.Works").tests_run(), "Typed/0.Works Typed/1.Works");
  EXPECT_EQ(profile("Typed/1.Works").tests_run(), "Typed/1.Works");
  EXPECT_EQ(profile("Generic.Works").tests_run(), "Our/Generic/0.Works Our/Generic/1.Works");
  EXPECT_EQ(profile("Kinds.DISABLED_Resting").tests_run(), "Kinds.DISABLED_Resting");
  EXPECT_EQ(profile("Kinds.MAYBE_Flaky").tests_run(), "Kinds.DISABLED_Flaky");
}

TEST_F(TestRun, ExplainsANameThatMatchesNothing) {
  EXPECT_EQ(error("Ends.pasing"), "kinds has no test named Ends.pasing.\nDid you mean Ends.Passing or Ends.Failing?");
  EXPECT_THAT(error("Small/Valued.Works/2"), HasSubstr("Did you mean Small/Valued.Works/0"));
  EXPECT_THAT(error("SomeOtherSuite.Never"), HasSubstr("Did you mean Ends.Never?"));
  EXPECT_THAT(error("*"), HasSubstr("heaplight list"));
  EXPECT_THAT(error("Forgotten.Works"), HasSubstr("is a TEST_P that is not instantiated"));
  EXPECT_THAT(error("Kinds.LeftOut"), HasSubstr("an #if leaves it out"));
}

TEST_F(TestRun, IgnoresInheritedGoogleTestVariables) {
  const test::ScopedVariable filter("GTEST_FILTER", "Nothing");
  const test::ScopedVariable repeat("GTEST_REPEAT", "3");
  const test::ScopedVariable shuffle("GTEST_SHUFFLE", "1");
  const test::ScopedVariable shards("GTEST_TOTAL_SHARDS", "2");
  const test::ScopedVariable shard("GTEST_SHARD_INDEX", "1");
  const test::ScopedVariable output("GTEST_OUTPUT", "xml:" + (project / "results.xml").string());
  EXPECT_EQ(profile("Typed.Works").tests_run(), "Typed/0.Works Typed/1.Works");
  EXPECT_FALSE(exists(project / "results.xml"));
}

TEST_F(TestRun, TellsHowTheTestEnded) {
  EXPECT_EQ(profile("Ends.Passing").result(), Outcome::PASSED);
  EXPECT_EQ(profile("Ends.AfterADeathTest").result(), Outcome::PASSED);
  EXPECT_EQ(profile("Ends.Failing").result(), Outcome::FAILED);
  EXPECT_EQ(profile("Ends.Skipping").result(), Outcome::SKIPPED);
  EXPECT_EQ(profile("Ends.Never", "serving").result(), Outcome::STOPPED);

  const Heard aborted = profile("Ends.Aborting");
  EXPECT_EQ(aborted.result(), Outcome::CRASHED);
  EXPECT_EQ(aborted.outcome->signal(), SIGABRT);

  const Heard exited = profile("Ends.Exiting");
  EXPECT_EQ(exited.result(), Outcome::FAILED);
  EXPECT_THAT(exited.notes, HasSubstr("exited with status 0 in the middle of the test"));

  const test::ScopedVariable skip("SKIP_EVERYTHING", "1");
  EXPECT_EQ(profile("Ends.Passing").result(), Outcome::SKIPPED);
}

TEST_F(TestRun, TellsHowTheTestEndedBehindAWrapper) {
  project.write("wrapper.sh", "\"$@\"; status=$?; [ $status = 1 ] || exit $status");
  write_lists(R"(add_test(NAME all COMMAND sh "${CMAKE_SOURCE_DIR}/wrapper.sh" $<TARGET_FILE:kinds>))");
  EXPECT_EQ(profile("Ends.Passing").result(), Outcome::PASSED);
  EXPECT_EQ(profile("Ends.Failing").result(), Outcome::FAILED);
  EXPECT_EQ(profile("Ends.Aborting").outcome.value().signal(), SIGABRT);
}

TEST_F(TestRun, ListsEachValueUnderANameThatRunsItAlone) {
  const auto file = project / "every_kind.cpp";
  std::vector<std::string> names;
  for (const ListedTest& test : runner_for_file(file)->list_tests({.file = file}, project.host))
    names.push_back(test.name);
  EXPECT_THAT(names, testing::IsSupersetOf({"Small/Valued.Works/1", "Our/Generic/0.Works", "Kinds.DISABLED_Flaky"}));
  EXPECT_THAT(names, testing::Not(testing::Contains(testing::AnyOf("Unit.Works", HasSubstr("Forgotten")))));
  EXPECT_EQ(profile("Our/Generic/0.Works").tests_run(), "Our/Generic/0.Works");
}

TEST_F(TestRun, WarmsUpAndGoesByTheLaunch) {
  project.write_test("unit_test.cpp", "Unit.Works", R"(static void* volatile cache = malloc(300);
      void* volatile block = malloc(7); free(block); system("echo $COLOUR in $PWD");)");
  launch = {.arguments = {"--gtest_print_time=0"},
            .environment = {{"COLOUR", "red"}},
            .working_folder = "/",
            .warm_up = true};
  Heard heard;
  runner_for_file("a.cpp")->profile_test({.file = project / "unit_test.cpp", .name = "Unit.Works", .launch = launch},
                                         heard);
  EXPECT_EQ(heard.tests_run(), "Unit.Works Unit.Works");
  // The other block is the test object, which light_test.cpp makes itself.
  EXPECT_EQ(heard.total("alloc_objects"), 2);
  EXPECT_EQ(heard.total("inuse_space"), 0);
  EXPECT_TRUE(heard.header.is_warmed_up());
  EXPECT_THAT(heard.printed, HasSubstr("red in /\n[       OK ] Unit.Works\n"));

  EXPECT_EQ(profile("Ends.AfterADeathTest").result(), Outcome::PASSED);
  EXPECT_EQ(profile("Ends.Skipping").result(), Outcome::SKIPPED);
  EXPECT_THAT(profile("Ends.Aborting").notes, HasSubstr("did not get past the test's warm-up"));
}

TEST(MainRun, BuildsTheProgramAndGivesItOnlyTheLaunchsArguments) {
  const test::ScratchProject project;
  project.write("app.cpp", "#include <stdio.h>\nint main(int count, char** words) { puts(words[1]); return count; }");
  project.write_lists("add_executable(app app.cpp)\nadd_test(NAME smoke COMMAND app --smoke)");
  Heard heard;
  const TestRequest request{.file = project / "app.cpp", .name = "main", .is_program = true, .launch = {{"a b", "c"}}};
  runner_for_file(request.file)->profile_test(request, heard);
  EXPECT_EQ(heard.printed, "a b\n");
  EXPECT_EQ(heard.result(), Outcome::EXITED);
  EXPECT_EQ(heard.outcome.value().exit_code(), 3);
  EXPECT_EQ(heard.header.test().name(), "main");
  EXPECT_EQ(heard.header.test().line(), 2);
  EXPECT_GT(heard.total("alloc_objects"), 0);
}

Heard profile_script(const std::string& script, const std::string& stop_at = "") {
  Heard heard;
  heard.stop_at = stop_at;
  const std::vector<std::string> command = {"/bin/sh", "-c", script};
  runner_for_command(command).profile_program({.command = command}, heard);
  return heard;
}

TEST(ProgramRun, TellsHowTheProgramEnded) {
  const Heard exited = profile_script("exit 3");
  EXPECT_EQ(exited.header.title(), "sh");
  EXPECT_FALSE(exited.header.has_test());
  EXPECT_EQ(exited.result(), Outcome::EXITED);
  EXPECT_EQ(exited.outcome->exit_code(), 3);

  EXPECT_EQ(profile_script("kill -KILL $$").result(), Outcome::CRASHED);
  EXPECT_EQ(profile_script("echo serving; exec sleep 1000", "serving").result(), Outcome::STOPPED);
}

TEST(ProgramRun, HasTheLaunchsEnvironmentAndFolder) {
  Heard heard;
  const ProgramRequest request{.command = {"/bin/sh", "-c", "echo $COLOUR in $PWD"},
                               .launch = {.environment = {{"COLOUR", "red"}}, .working_folder = "/"}};
  runner_for_command(request.command).profile_program(request, heard);
  EXPECT_EQ(heard.printed, "red in /\n");
}

TEST(Registry, KnowsCppFilesByName) {
  EXPECT_EQ(runner_for_file("notes.txt"), nullptr);
  EXPECT_NE(runner_for_file("SUITE.CPP"), nullptr);
  EXPECT_EQ(runner_for_file("suite.hpp")->find_tests("\nTEST(A, B) {\n}"), std::vector<FoundTest>({{"A.B", 2, 3}}));
}

}  // namespace
}  // namespace heaplight::runners
