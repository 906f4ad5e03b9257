// `heaplight check` and `heaplight test --all`, on a real project.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/daemon/session.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Text = testing::Matcher<std::string>;

/// Each also allocates the 24 bytes of its light test's object.
constexpr std::string_view usual_tests = R"(TEST(App, Small) { use(10); }
TEST(App, Large) { use(1000);
  free(kept = malloc(SIZE)); }
TEST(App, DISABLED_Old) { abort(); }
#define HIDDEN(name) TEST(Hidden, name)
HIDDEN(Test) { use(30); }
#if 1 - 1
TEST(App, LeftOut) {}
#endif
)";

class Check : public testing::Test {
 protected:
  Check() {
    write_project(folder);
    write_tests(usual_tests);
  }

  /// They start on line 7.
  void write_tests(std::string_view tests, int size = 200) {
    folder.write("app_test.cpp", fmt::format(R"(#include "{}/tests/runners/native/fixtures/light_test.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
enum {{ SIZE = {} }}; void* volatile kept;
void use(int size) {{ free(kept = malloc(size)); }}
{})",
                                             HEAPLIGHT_SOURCE_DIR, size, tests));
  }

  std::string check(const std::string& script, int status, const Text& output, const Text& errors = testing::_) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(finished.status, status) << script << '\n' << finished.output << finished.errors;
    EXPECT_THAT(finished.output, output) << script;
    EXPECT_THAT(finished.errors, errors) << script;
    return finished.output;
  }

  Scratch folder;
};

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_F(Check, RecordsBudgetsAndThenNamesTheLineThatGrew) {
  check("heaplight check", 2, "", HasSubstr("Run `heaplight check --update`"));
  check("heaplight check --update -o main", 0, HasSubstr("3 tests: 3 ok."), HasSubstr("Wrote today's values"));
  EXPECT_THAT(
      folder.read("heaplight.toml"),
      AllOf(HasSubstr("name = \"App.Large\"\nfile = \"app_test.cpp\"\nbytes = 1_224\nobjects = 3\npeak = 1_024\n"),
            HasSubstr("Hidden.Test"), Not(HasSubstr("DISABLED")), Not(HasSubstr("LeftOut"))));

  write_tests(usual_tests, 700);
  const Text grew =
      AllOf(HasSubstr("App.Large allocates 1.7 kB, over its budget of 1.2 kB. (heaplight.toml:"),
            HasSubstr("Lines that grew:\n      app_test.cpp:9: +500 B"), Not(HasSubstr("app_test.cpp:6")));
  check("heaplight check", 1, grew);
  check("heaplight check", 1, HasSubstr("Largest lines:\n      app_test.cpp:6: 1.0 kB in use"));
  check("heaplight check --baseline main", 1, grew);
  check("heaplight check --baseline main/App.Large*.run --json", 1,
        AllOf(ContainsRegex(R"("status": ?"over")"), HasSubstr("The baseline has no run of this test.")));
  check("heaplight test app_test.cpp:8", 0, HasSubstr("`heaplight check` will fail."));
  check("heaplight check --update >/dev/null && heaplight check", 0, HasSubstr("3 ok"));
}

TEST_F(Check, RefusesABudgetThatMatchesNoTestOfTheProject) {
  folder.write("more/other_test.cpp", "TEST(Other, One) {}");
  folder.write("heaplight.toml",
               "[[budget]]\nname = 'Other.One'\nbytes = 1\n[[budget]]\nname = 'App.Small'\nbytes = 34");
  check("heaplight check app_test.cpp", 0, HasSubstr("1 test: 1 ok."));
  folder.write("heaplight.toml", "\n[[budget]]\nname = 'App.Smal'\nbytes = 10");
  check(
      "heaplight check --shard-index 1 --shard-count 9", 2, "",
      HasSubstr("heaplight.toml:2: The budget for App.Smal matches no test.\nDid you mean App.Small in app_test.cpp?"));
}

TEST_F(Check, GivesEachTestToOneShard) {
  folder.write("heaplight.toml", "[[budget]]\nbytes = '1 MB'\n[[budget]]\nname = 'Hidden.Test'\nobjects = 2");
  const std::string output =
      check("for i in 0 1 2 3; do heaplight check --shard-count 4 --shard-index $i || exit; done", 0, testing::_);
  for (const char* name : {"App.Small", "App.Large", "Hidden.Test"}) EXPECT_EQ(count_of(output, name), 1) << output;
  EXPECT_THAT(output, Not(HasSubstr("3 tests")));
}

TEST_F(Check, RanksTestsButNotThoseOfLibrariesOrOfNoTarget) {
  folder.write("third_party/lib/lib_test.cpp", "TEST(Lib, One) {}");
  folder.write("stray_test.cpp", "TEST(Stray, One) {}");
  check("heaplight test --all", 0,
        ContainsRegex("1.2 kB .* App.Large .* 54 B .* Hidden.Test .* 34 B .* App.Small .*3 ok"),
        AllOf(HasSubstr("none of the tests of stray_test.cpp"), Not(HasSubstr("lib_test"))));
  check("heaplight list --framework app_test.cpp", 0, AllOf(HasSubstr("Hidden.Test"), Not(HasSubstr("LeftOut"))));
}

TEST_F(Check, FailsForACrashOrATimeoutAndWritesAnyOutputAsXml) {
  write_tests(R"(TEST(App, Crashes) { fputs("<a b=\"&\">]]>\x01\xff\xef\xbf\xbf", stderr); abort(); }
TEST(App, Hangs) { use(5); for (;;) pause(); })");
  folder.write("heaplight.toml", "[[budget]]\nbytes = '1 MB'\n[[test]]\nname = '*Hangs'\ntimeout = '200 ms'");
  check(
      "heaplight check --update --junit a.xml", 1,
      AllOf(HasSubstr("App.Crashes was ended by SIGABRT"), HasSubstr("stopped at its timeout"), HasSubstr("2 failed")),
      HasSubstr("No budget has changed."));
  EXPECT_THAT(folder.read("a.xml"), AllOf(HasSubstr(R"(tests="2" failures="2" errors="0")"),
                                          HasSubstr("&#60;a b=&#34;&#38;&#34;&#62;]]&#62;\uFFFD\uFFFD\uFFFD")));
}

TEST_F(Check, TriesAFailingBuildOnceAndSaysSoOnce) {
  std::string tests;
  for (int i = 0; i < 50; ++i) tests += fmt::format("TEST(App, Number{}) {{}}\n", i);
  write_tests(tests);
  folder.write("heaplight.toml", R"(budget.bytes = 1
[build]
command = ["sh", "-c", "echo tried >>log; echo 'app_test.cpp:1: error: no good'; exit 1"]
executable = "app")");
  EXPECT_EQ(count_of(check("heaplight check", 2, HasSubstr("App.Number0 and 49 more did not run")), "did not run"), 1);
  EXPECT_EQ(folder.read("log"), "tried\n");
}

TEST_F(Check, StopsItsTestsOnCtrlCAndRecordsNothing) {
  write_tests(R"(TEST(App, Small) { use(1); }
TEST(App, Hangs) { for (;;) pause(); })");
  Session session(folder, "exec heaplight check --update --jobs 2", Session::Line::terminal);
  session.read_through("[1/2]");
  session.type("\x03");
  EXPECT_THAT(session.read_rest(), HasSubstr("Cancelled."));
  EXPECT_EQ(session.wait(), 128 + SIGINT);
  EXPECT_FALSE(std::filesystem::exists(folder / "heaplight.toml"));
}

TEST_F(Check, RefusesBadUsageBeforeItBuilds) {
  const std::pair<const char*, const char*> cases[] = {
      {"check --shard-index 2 --shard-count 2", "counts from 0"},
      {"check --shard-index 0", "requires --shard-count"},
      {"check --update --shard-index 0 --shard-count 2", "excludes"},
      {"check --jobs 0", "--jobs"},
      {"check --timeout soon", "is not a duration"},
      {"check gone", "There is no file"},
      {"check --update --baseline gone.run", "There is no file gone.run"},
      {"check --update --junit gone/a.xml", "Cannot write gone/a.xml"},
      {"test app_test.cpp:7 --env NAME", "Write it as NAME=VALUE."},
      {"test app_test.cpp:7 --json", "requires --all"}};
  for (const auto& [arguments, message] : cases)
    check(fmt::format("heaplight {}", arguments), 2, "", HasSubstr(message));
}

}  // namespace
}  // namespace heaplight::test
