// How heaplight.toml and flags decide the way a test or program is started.
#include <gmock/gmock.h>

#include <csignal>

#include "daemon/workspace/tests.h"
#include "tests/daemon/session.h"
#include "tests/support/user_error.h"

namespace heaplight::workspace {
namespace {

using namespace std::chrono_literals;
using test::Finished;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class Launch : public testing::Test {
 protected:
  runners::Launch launch(const std::string& settings, const std::string& name = "A.One", LaunchChoice choice = {}) {
    folder.write("heaplight.toml", settings);
    const auto file = folder.write("tests/a_test.cpp", "TEST(A, One) {}\nTEST(B, Two) {}\nint main() {}\n");
    return resolve({.file = file, .name = name, .launch = std::move(choice)}).request.launch;
  }

  void check_wrong(const std::string& settings, const std::string& message) {
    EXPECT_THAT(test::error_of([&] { launch(settings); }), StartsWith((folder / "heaplight.toml:").string() + message));
  }

  test::Scratch folder;
};

TEST_F(Launch, TakesEachSettingFromTheClosestEntry) {
  const std::string settings = R"(
[[test]]
name = "A.One"
timeout = "500 ms"
environment = { MODE = "one" }
[[test]]
name = "A.*"
timeout = "2 min"
arguments = ["--size", ""]
[[test]]
timeout = 30
environment = { MODE = "all", DEPTH = 3 }
working_folder = "tests"
[[test]]
file = "tests"
warm_up = true
[[test]]
file = "other/*.cpp"
build_flags = ["-O3"])";
  const runners::Launch one = launch(settings);
  EXPECT_EQ(one.timeout, 500ms);
  EXPECT_THAT(one.arguments, ElementsAre("--size", ""));
  EXPECT_THAT(one.environment, ElementsAre(Pair("DEPTH", "3"), Pair("MODE", "one")));
  EXPECT_EQ(one.working_folder, folder / "tests");
  EXPECT_TRUE(one.warm_up);
  EXPECT_TRUE(one.build_flags.empty());
  EXPECT_EQ(launch(settings, "B.Two").timeout, 30s);
  EXPECT_EQ(launch(settings, "main").timeout, 0s);
}

TEST_F(Launch, LetsFlagsOverrideSettings) {
  const runners::Launch chosen =
      launch("[test]\narguments = ['a']\ntimeout = 5\nwarm_up = true\nenvironment = { A = '1', B = '2' }", "A.One",
             {.arguments = std::vector<std::string>(), .environment = {"B=x=y"}, .timeout_ms = 0, .warm_up = false});
  EXPECT_TRUE(chosen.arguments.empty());
  EXPECT_THAT(chosen.environment, ElementsAre(Pair("A", "1"), Pair("B", "x=y")));
  EXPECT_EQ(chosen.timeout, 0s);
  EXPECT_FALSE(chosen.warm_up);
}

TEST_F(Launch, ReadsACustomBuildForTheProjectOrOneTest) {
  const std::string settings = R"(
[build]
command = ["make", "tests"]
executable = "out/tests"
[[test]]
name = "B.*"
build = { executable = "b", folder = "tests" })";
  const runners::CustomBuild all = launch(settings).custom_build.value_or(runners::CustomBuild());
  EXPECT_THAT(all.command, ElementsAre("make", "tests"));
  EXPECT_EQ(all.folder, folder.path());
  EXPECT_EQ(all.executable, folder / "out/tests");
  const runners::CustomBuild own = launch(settings, "B.Two").custom_build.value_or(all);
  EXPECT_TRUE(own.command.empty());
  EXPECT_EQ(own.folder, folder / "tests");
}

TEST_F(Launch, ReportsAWrongSettingWithItsLine) {
  check_wrong("[[test]]\n\ntimout = 1", "3: There is no setting `test.timout`.\nDid you mean `timeout`?");
  check_wrong("[[test]]\nargs = []", "2: There is no setting `test.args`.\nDid you mean `arguments`?");
  check_wrong("\n[[tests]]", "2: There is no setting `tests`.\nDid you mean `test`?");
  check_wrong("[[test]]\ntimeout = 'soon'", "2: `test.timeout` takes a duration");
  check_wrong("[[test]]\ntimeout = -1", "2: `test.timeout` takes a duration");
  check_wrong("[[test]]\nwarm_up = 'yes'", "2: `test.warm_up` takes true or false");
  check_wrong("[[test]]\nenvironment = ['A=1']", "2: `test.environment` takes a table");
  check_wrong("[[test]]\nworking_folder = 'gone'", "2: There is no folder");
  check_wrong("[build]\nexecutable = 'a'\ncommand = 'make all'", "3: `build.command` takes a program and its");
  check_wrong("[build]\ncommand = ['make']", "1: `build` names no executable.");
  check_wrong("test = 1", "1: `test` takes a table");
  check_wrong("[[test]\n", "1: ");
}

TEST_F(Launch, IsNotStoppedByAFaultThatItDoesNotDependOn) {
  EXPECT_EQ(launch("test.timeout = 1\nsource.roots = 7\n[[budget]]\nbytes = 'lots'\n[[budgets]]").timeout, 1s);
}

TEST_F(Launch, ReachesAnEntryPointByItsLineOrWhereThereIsNoTest) {
  launch("");
  EXPECT_TRUE(resolve({.file = folder / "tests/a_test.cpp", .line = 3}).request.is_program);
  EXPECT_TRUE(resolve({.file = folder.write("tool.cpp", "int main() {}")}).request.is_program);
  EXPECT_EQ(resolve({.file = folder.write("b.cpp", "int main() {}\nTEST(B, Only) {}")}).request.name, "B.Only");
}

TEST_F(Launch, ReachesATestByTheLineOfItsAttribute) {
  const auto file = folder.write("CartTests.cs", R"(class Cart {
    [Fact]
    public void Adds() {}

    [Theory]
    [InlineData(1)]
    public void Sums(int count) {}
  })");
  for (const auto& [line, name] : {std::pair(2, "Cart.Adds"), {3, "Cart.Adds"}, {5, "Cart.Sums"}, {6, "Cart.Sums"}}) {
    EXPECT_EQ(resolve({.file = file, .line = line}).request.name, name) << line;
  }
  EXPECT_THAT(test::error_of([&] { resolve({.file = file, .line = 4}); }), HasSubstr("Choose one"));
}

TEST_F(Launch, AppliesToAProgram) {
  folder.write("data/marker", "");
  folder.write("heaplight.toml", R"([[program]]
name = "sh"
arguments = ["-c", "echo $A $B *"]
environment = { A = "1", B = "2" }
working_folder = "data")");
  EXPECT_EQ(run_script(folder, "heaplight run --env B=3 sh").output, "1 3 marker\n");
  EXPECT_EQ(run_script(folder, "ln -s /bin/sh; heaplight run -- ./sh -c 'echo $A *'").output, "1 marker\n");
}

TEST_F(Launch, StopsAProgramAtItsTimeoutAndKeepsTheProfile) {
  const Finished run = run_script(folder, "heaplight run --timeout 100ms -o a.run -- sleep 1000");
  EXPECT_EQ(run.status, 128 + SIGTERM);
  EXPECT_THAT(run_script(folder, "heaplight report a.run").output,
              AllOf(StartsWith("sleep failed in"), HasSubstr("It was stopped at its timeout of 100 ms")));
}

}  // namespace
}  // namespace heaplight::workspace
