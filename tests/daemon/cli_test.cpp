// The command line, as a user meets it.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/daemon/detailed_run.h"
#include "tests/daemon/session.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Text = testing::Matcher<std::string>;

class Cli : public testing::Test {
 protected:
  Cli() { std::filesystem::copy_file(HEAPLIGHT_SOURCE_DIR "/tests/protocol/data/version_1.run", folder / "a.run"); }

  void check(const std::string& script, int status, const Text& output, const Text& errors = testing::_) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(finished.status, status) << script << '\n' << finished.errors;
    EXPECT_THAT(finished.output, output) << script;
    EXPECT_THAT(finished.errors, errors) << script;
  }

  void check_error(const std::string& script, const std::string& message) {
    check(script, 2, "", AllOf(HasSubstr("heaplight: "), HasSubstr(message)));
  }

  Scratch folder;
};

TEST_F(Cli, ExplainsItself) {
  check("heaplight --version", 0, StartsWith("heaplight 0."));
  check("heaplight --help", 0, AllOf(HasSubstr("Profile a program"), HasSubstr("Examples:")));
  check("heaplight test --help", 0, HasSubstr("--choose-build"));
}

TEST_F(Cli, RefusesBadUsageWithANextStep) {
  check_error("heaplight", "A command is required.\nSee `heaplight --help`.");
  check_error("heaplight run --", "A program is required.\nSee `heaplight run --help`.");
  check_error("heaplight report a.run --colour", "See `heaplight report --help`.");
  check_error("heaplight report a.run --view pie", "Use one of: summary, flame, tree");
  check_error("heaplight report a.run --metric size", "Use one of: alloc_space, alloc_objects");
  check_error("heaplight report a.run --view callers --function nope", "no function `nope`");
  check_error("heaplight export a.run --format svg", "Use --format folded.");
}

TEST_F(Cli, PrintsTheSummary) {
  check("heaplight report a.run", 0,
        "Parser.Large passed in 12 ms\n"
        "Built as parser_test (Debug) from /src/build\n"
        "\n"
        "  Allocated     4.1 kB  13 objects\n"
        "  Peak          2.1 kB              the most in use at one time\n"
        "  Temporary              2 objects  freed before the next allocation\n"
        "  Still in use    96 B   3 objects  not freed by the end\n"
        "\n"
        "Top lines by allocated bytes\n"
        "  4.0 kB  97.7%  10 objects  /src/parser.cpp:12  parse\n"
        "    96 B   2.3%   3 objects  /src/parser.cpp:20  parse\n"
        "\n"
        "Still in use at the end\n"
        "  96 B  100%  3 objects  /src/parser.cpp:20  parse\n"
        "\n"
        "Temporary allocations\n"
        "  2 objects  100%  /src/parser.cpp:12  parse\n"
        "\n"
        "What to fix\n"
        "  1. Never freed: 96 B\n"
        "     /src/parser.cpp:20  parse\n"
        "     All of it was allocated here. Unless it is a cache that is meant to last, give it an owner that\n"
        "     frees it.\n"
        "\n"
        "Note: This is a sample.\n"
        "Keep it as it is.\n");
}

TEST_F(Cli, PrintsEveryView) {
  check("heaplight report a.run --view tree", 0,
        "Call tree of Parser.Large by allocated bytes: 4.1 kB\n"
        "\n"
        " Total      %    Self  Objects  Average  Function\n"
        "4.1 kB   100%       -       13    315 B  main  /src/main.cpp:5\n"
        "4.1 kB   100%    96 B       13    315 B    parse  /src/parser.cpp:12\n"
        "4.0 kB  97.7%  4.0 kB       10    400 B      std::vector<…>::push_back  stl_vector.h:1287\n");
  check("heaplight report a.run --view top --metric alloc_objects --limit 1", 0,
        HasSubstr("Flat  Flat%   Sum%  Cum   Cum%   Bytes  Average  Function\n"
                  "  10  76.9%  76.9%   10  76.9%  4.0 kB    400 B  std::vector<…>::push_back  stl_vector.h:1287\n"
                  "and 2 more\n"));
  check("heaplight report a.run --view flame --filter PUSH", 0, HasSubstr("█·  4.0 kB  97.7%  *"));
  check("heaplight report a.run --view callers", 0, HasSubstr("400 B      main"));
  check("heaplight report a.run --view callees --function parse", 0, Not(HasSubstr("main")));
  check("heaplight report a.run --view methods --metric peak_space --json", 0,
        AllOf(HasSubstr(R"("rows":[{)"), HasSubstr(R"("self":96,)")));
}

TEST_F(Cli, PrintsWhatADetailedRunKnows) {
  auto records = detailed_records_of("main@1;load@5 64 4 64 | type=Node ms=1\nmain@2;std::sort 8 | thread=2 ms=2");
  add_gauge(records, "live_bytes", {0, 64, 72});
  find_record(records, records::Record::kTable).mutable_table()->set_error_bound(2000);
  write_run(folder / "b.run", records);
  const auto check_report = [&](const std::string& flags, const std::string& part) {
    check("heaplight report b.run " + flags, 0, HasSubstr(part), "");
  };
  check_report("", "it may have been up to 2.0 kB more");
  check_report("--thread worker", "Allocated     8 B");
  check_report("--view types", " 64 B  88.9%        4     16 B  Node\n");
  check_report("--view types --json", R"("alloc_objects":4,"alloc_space":64,)");
  check_report("--view sizes --function load", "9  16        4  100%   64 B");
  check_report("--view functions --sort name", "  app (10)\n");
  check_report("--view lines --just-my-code --from 1", "8 B    8 B  100%        1      8 B  /src/app.cpp:2  main\n");
  check_report("--view tree --invert --type Node", "Inverted call tree of App.Test by allocated bytes: 64 B");
  check_report("--view tree --hot-path", ">    load");
  check_report("--view peek --function load", "64 B   100%    from main\n");
  check_report("--view graph", "digraph profile {");
  check_report("--view source --function load", "Warning: There is no source file /src/app.cpp.");
  check_report("--view timeline", "2.000 ms        72 B\n");
}

TEST_F(Cli, RefusesWhatARunOrAViewCannotDo) {
  write_run(folder / "b.run", records_of("main;f 1"));
  check_error("heaplight report b.run --view types", "does not record types");
  check_error("heaplight report b.run --view sizes", "does not record the sizes");
  check_error("heaplight report b.run --view timeline", "has no timeline");
  check_error("heaplight report b.run --view source", "has no source lines");
  check_error("heaplight report b.run --view disasm", "nothing to disassemble");
  check_error("heaplight report b.run --from 1", "does not record when");
  check_error("heaplight report b.run --thread main", "does not record threads");
  check_error("heaplight report b.run --view top --sort size", "There is no column `size`.");
  check_error("heaplight report b.run --view top --invert",
              "The top view takes no --invert.\nAdd --view with one of: tree.");
}

TEST_F(Cli, ShowsTheCodeOfAProgramWhileItIsTheSameBuild) {
  REQUIRE_TOOL("cc");
  folder.write("app.c", "#include <stdlib.h>\nvoid* volatile kept;\nint main(void) {\n  kept = malloc(40);\n}\n");
  check("cc -g -Wl,--build-id -o app app.c && heaplight run -o b.run ./app", 0, "");
  check("heaplight report b.run", 0, HasSubstr("app.c:4  main  kept = malloc(40);"));
  check("heaplight report b.run --view source --function main", 0,
        HasSubstr("40 B   40 B     4    kept = malloc(40);"));
  const std::string disassemble = "heaplight report b.run --view disasm --function main";
  check(disassemble, 0,
        AllOf(HasSubstr("app.c:4  kept = malloc(40);"),
              testing::ContainsRegex("40 B +40 B +0x[0-9a-f]+ +(call .*<malloc>|bl )")));
  check("cc -O2 -Wl,--build-id -o app app.c && " + disassemble, 0, HasSubstr("is another build"));
  check("rm app && " + disassemble, 0, HasSubstr("is gone"));
}

TEST_F(Cli, ExportsFoldedStacks) {
  const std::string stacks = "main;parse 3\nmain;parse;std::vector<int, std::allocator<int> >::push_back 10\n";
  check("heaplight export a.run --format folded --metric alloc_objects", 0, stacks, "");
  check("cat a.run | heaplight export /dev/stdin --format folded --metric alloc_objects -o out && cat out", 0, stacks);
}

TEST_F(Cli, ShowsACutOffRunAsIncompleteAndRefusesOtherFiles) {
  check("head -c -3 a.run > cut.run && heaplight report cut.run", 0,
        AllOf(HasSubstr("Parser.Large is incomplete"), HasSubstr("at least 4.1 kB"), HasSubstr("cut.run was cut off")));
  check("heaplight export cut.run --format folded", 0, StartsWith("main;parse 96\n"), HasSubstr("cut.run was cut off"));
  check_error("heaplight report /bin/sh", "/bin/sh is not a Heaplight run file.");
  check_error("heaplight report nope.run", "There is no file nope.run.");
}

TEST_F(Cli, NeverShowsAnUndercountAsZero) {
  auto records = records_of("");
  records.insert(records.begin() + 1, records::Record())->mutable_note()->set_level(records::Note::UNDERCOUNT);
  write_run(folder / "b.run", records);
  check("heaplight report b.run", 0, AllOf(HasSubstr("Allocated     unknown  unknown"), Not(HasSubstr("0 B"))));
  check("heaplight report b.run --view methods", 0, HasSubstr("allocated bytes: unknown"), HasSubstr("Warning:"));
}

TEST_F(Cli, KeepsControlCharactersFromTheTerminal) {
  auto records = records_of("\x1B[2J\xC2\x9B@1 5");
  records.front().mutable_header()->set_title("\x1B[2J");
  write_run(folder / "b.run", records);
  const std::string script =
      "for view in summary flame tree methods callers functions lines graph peek source; do heaplight report b.run "
      "--view $view; done\n"
      "heaplight report b.run --json; heaplight export b.run --format folded";
  const std::string shown = Session(folder, script, Session::Line::terminal).read_rest();
  EXPECT_THAT(shown, AllOf(HasSubstr("\x1B[1m�[2J�"), Not(HasSubstr("\x1B[2J")), Not(HasSubstr("\xC2\x9B"))));
}

TEST_F(Cli, HandlesAFullDiskAndAClosedPipe) {
  check_error("heaplight report a.run > /dev/full", "No space left on device.\nMake room");
  check_error("heaplight export a.run --format folded -o /dev/full", "Cannot write /dev/full");
  write_run(folder / "b.run", records_of(std::string(1 << 20, 'x') + " 1"));
  check("{ heaplight export b.run --format folded; echo $? >&2; } | head -c 1", 0, "x", "141\n");
}

TEST_F(Cli, ListsTestsInAnyEncodingButNotInBuildOrHiddenFolders) {
  using namespace std::string_literals;
  for (const char* file : {"build/CMakeCache.txt", "build/made.cpp", ".git/old.cpp", "notes.txt"})
    folder.write(file, "TEST(Not, Listed) {}");
  folder.write("a.cpp", "\xEF\xBB\xBFTEST(A, Marked) {}\r\n// caf\xE9\r\nTEST(A, Latin) {}\r\n");
  std::string wide = "\xFF\xFE";
  for (const char letter : "\nTEST(B, Wide) {}"s) wide += {letter, '\0'};
  folder.write("src/b.cc", wide);
  std::filesystem::create_symlink("nowhere", folder / "dangling.cpp");
  check("heaplight list", 0, "a.cpp:1     A.Marked\na.cpp:3     A.Latin\nsrc/b.cc:2  B.Wide\n");
  check("heaplight list src --json", 0,
        R"([{"end_line":2,"file":")" + (folder / "src/b.cc").string() +
            R"(","line":2,"name":"B.Wide"}])"
            "\n");
  check("heaplight list notes.txt --json", 0, "[]\n");
  check_error("heaplight list nope", "There is no file nope.");
}

TEST_F(Cli, SaysWhichTestsThereAreBeforeBuildingAnything) {
  write_project(folder);
  check_error("heaplight test app_test.cpp",
              "has 4 tests.\nChoose one, as FILE:LINE or with --name:\n  App.Leaks (line 7)");
  check_error("heaplight test app_test.cpp:2", "Line 2 of app_test.cpp is not within a test.");
  check_error("heaplight test nope.cpp:7", "There is no file nope.cpp.");
  check_error("heaplight test CMakeLists.txt", "does not know tests in a file like CMakeLists.txt");
  check_error("heaplight test app_test.cpp:7 -o nope/b.run", "Cannot write nope/b.run");
  EXPECT_FALSE(std::filesystem::exists(folder / ".cache"));
}

TEST_F(Cli, ProfilesATestAndGivesItsVerdict) {
  REQUIRE_TOOL("cmake");
  write_project(folder);
  check("heaplight test app_test.cpp:7", 0,
        AllOf(StartsWith("App.Leaks passed in"), HasSubstr("3 objects  app_test.cpp:7"),
              HasSubstr("Leaked\n  200 B  100%  2 objects  app_test.cpp:7"),
              HasSubstr("Still reachable at the end\n  100 B  100%  1 object  app_test.cpp:7"),
              HasSubstr("Run file: .cache/heaplight/runs/")),
        AllOf(HasSubstr("Building app_test…"), HasSubstr("[       OK ] App.Leaks"), Not(HasSubstr("Linking"))));
  check("heaplight test app_test.cpp --name App.Aborts -o b.run", 1,
        AllOf(HasSubstr("ended by SIGABRT"), HasSubstr("app_test.cpp:8"), Not(HasSubstr("Leaked"))));
  check_error("heaplight test app_test.cpp --name App.Nope -o a.run", "App.Nope");

  Session server(folder, "exec heaplight test app_test.cpp:9", Session::Line::terminal);
  server.read_through("serving as");
  server.type("\x03");
  EXPECT_THAT(server.read_rest(), AllOf(HasSubstr("was stopped"), HasSubstr("app_test.cpp:9")));
  EXPECT_EQ(server.wait(), 128 + SIGINT);

  folder.write("app_test.cpp", folder.read("app_test.cpp") + "int broken = ;\n");
  check("heaplight test app_test.cpp:7 -o a.run", 2, "",
        AllOf(HasSubstr("int broken = ;"), HasSubstr("heaplight: app_test does not build")));
  check("heaplight report a.run", 0, StartsWith("Parser.Large passed"));
}

TEST_F(Cli, AsksWhichBuildOnATerminalAndNamesTheFlagElsewhere) {
  REQUIRE_TOOL("cmake");
  write_project(folder);
  check("for build in one two; do cmake -B $build -DCMAKE_BUILD_TYPE=Debug >&2; done", 0, "");
  check_error("heaplight test app_test.cpp:7", "\n  --build two");

  Session asked(folder, "exec heaplight test app_test.cpp:7", Session::Line::terminal);
  const std::string question = asked.read_through("Choose 1 to 2: ");
  asked.type(question.find("2. two") != std::string::npos ? "9\n2\n" : "9\n1\n");
  EXPECT_THAT(asked.read_rest(), HasSubstr("app_test (Debug) from two"));
  check("heaplight test app_test.cpp:7", 0, HasSubstr("from two"));
}

TEST_F(Cli, SamplesAndPauses) {
  folder.write("app.c", "#include <stdlib.h>\nint main() { return !malloc(5000); }");
  check("cc -g -o app app.c && heaplight run --sample 4KiB ./app", 0, "", HasSubstr("about 5.0 kB"));
  check_error("heaplight run --sample much -- ./app", "--sample");

  Session run(folder, "exec heaplight run -o b.run --paused -- sh -c './app; echo ready; read _; ./app'",
              Session::Line::terminal);
  run.read_through("ready");
  run.signal(SIGUSR1);
  run.read_through("collection is on");
  run.type("\n");
  EXPECT_THAT(run.read_rest(), HasSubstr("Collection was stopped for part of this run"));
  check("heaplight export b.run --format folded", 0, HasSubstr(";main 5000\n"));
}

TEST_F(Cli, RunPassesStreamsArgumentsAndStatusThrough) {
  check(R"(echo in | heaplight run -- sh -c 'cat; printf "<%s>" "$@"; exit 7' - '[a,b]' '' -- -o)", 7,
        "in\n<[a,b]><><--><-o>", HasSubstr("sh exited with status 7"));
  check("heaplight run -o b.run sh -c 'kill -SEGV $$'", 128 + SIGSEGV, "", HasSubstr("Run file: b.run"));
  check("heaplight run -o /dev/null true && test -c /dev/null", 0, "");
  check("heaplight run -o /dev/full echo hello", 2, "hello\n", HasSubstr("The run was not saved"));
  check_error("heaplight run -- ./nope", "nope");
}

TEST_F(Cli, RunLetsTheProgramShutDownOnASignalAndKeepsTheProfile) {
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
    Session server(
        folder,
        R"(exec heaplight run -o b.run -- sh -c 'trap "echo bye; exit 3" TERM; echo ready; while :; do sleep 0.1; done')");
    server.read_through("ready\n");
    server.signal(signal);
    EXPECT_EQ(server.read_rest(), "bye\n");
    EXPECT_EQ(server.wait(), 3);
    check("heaplight report b.run", 0, AllOf(StartsWith("sh was stopped"), HasSubstr("Top lines")));
  }
}

TEST_F(Cli, RunLeavesTheFirstCtrlCToTheProgramAndEscalatesOnRepeats) {
  Session server(
      folder,
      R"(exec heaplight run -- sh -c 'trap "echo got INT" INT; trap "echo got TERM" TERM; echo ready; while :; do sleep 0.1; done')",
      Session::Line::terminal);
  server.read_through("ready");
  server.type("\x03");
  EXPECT_THAT(server.read_through("got INT"), Not(HasSubstr("got TERM")));
  server.await_interrupt();
  server.type("\x03");
  server.read_through("got TERM");
  server.type("\x03");
  EXPECT_THAT(server.read_rest(), HasSubstr("was stopped"));
  EXPECT_EQ(server.wait(), 128 + SIGKILL);
}

}  // namespace
}  // namespace heaplight::test
