#include "runners/process/child.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "runners/process/descriptor.h"
#include "tests/support/scratch.h"
#include "tests/support/user_error.h"

namespace heaplight::runners {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::error_of;
using testing::EndsWith;
using testing::HasSubstr;

Command script(const std::string& text) { return {.arguments = {"sh", "-c", text}}; }

/// A child, and what it has printed.
struct Watched {
  explicit Watched(const Command& command) : child(command, [this](std::string_view text) { output += text; }) {}

  ExitStatus finish() {
    while (true) {
      if (const auto status = child.wait_for(1h)) return *status;
    }
  }

  std::string first_line() {
    while (output.find('\n') == std::string::npos && !child.wait_for(5ms)) {
    }
    return output.substr(0, output.find('\n'));
  }

  std::string output;
  Child child;
};

std::string output_of(const Command& command) {
  Watched watched(command);
  watched.finish();
  return watched.output;
}

bool exists(pid_t process) { return kill(process, 0) == 0; }

TEST(Child, PassesOnOutputErrorsAndStatus) {
  Watched watched(script("echo out; echo err >&2; exit 3"));
  EXPECT_EQ(watched.finish().code, 3);
  EXPECT_EQ(watched.output, "out\nerr\n");
}

TEST(Child, ReportsTheSignalThatEndedIt) { EXPECT_EQ(Watched(script("kill -USR1 $$")).finish().signal, SIGUSR1); }

TEST(Child, KeepsItsArgumentsAsGiven) {
  EXPECT_EQ(output_of({.arguments = {"printf", "[%s]", "a b", "", "$HOME"}}), "[a b][][$HOME]");
  EXPECT_EQ(output_of(script("echo $0")), "sh\n");
}

TEST(Child, RunsInItsFolderWithItsEnvironment) {
  const test::Scratch scratch;
  Command command = script("echo $(pwd -P) $ADDED ${HOME-unset}");
  command.directory = scratch.path();
  command.environment = {{"ADDED", "a=b"}, {"HOME", std::nullopt}};
  EXPECT_EQ(output_of(command), scratch.path().string() + " a=b unset\n");
}

TEST(Child, LeadsItsOwnProcessGroup) {
  Watched watched(script("echo $$; sleep 1000"));
  EXPECT_EQ(std::stoi(watched.first_line()), watched.child.pid());
  EXPECT_EQ(getpgid(watched.child.pid()), watched.child.pid());
}

TEST(Child, ReadsNothingAndInheritsNoDescriptor) {
  const Descriptor leaky(open("/dev/zero", O_RDONLY));
  EXPECT_EQ(output_of(script("readlink /proc/$$/fd/0; ls /proc/$$/fd; :")), "/dev/null\n0\n1\n2\n");
}

TEST(Child, EndsThoughAGrandchildKeepsTheOutputOpen) {
  EXPECT_TRUE(Watched(script("sleep 1000 &")).finish().succeeded());
}

TEST(Child, EndsThoughAGrandchildFloodsTheOutput) {
  Child child(script("yes & sleep 0.05"), [](std::string_view) {});
  EXPECT_TRUE(child.wait_for(1h).value().succeeded());
}

TEST(Child, CanBeStoppedDuringAFlood) {
  Child child({.arguments = {"yes"}}, [](std::string_view) {});
  EXPECT_FALSE(child.wait_for(20ms));
  child.stop(StopLevel::kill);
  EXPECT_EQ(child.wait_for(1h).value().signal, SIGKILL);
}

TEST(Child, LosesNoOutput) { EXPECT_EQ(output_of(script("head -c 3000000 /dev/zero")).size(), 3'000'000); }

TEST(Child, IsLeftAloneWhenInterrupted) {
  Watched watched(script("sleep 0.1; exit 4"));
  watched.child.stop(StopLevel::interrupted);
  EXPECT_EQ(watched.finish().code, 4);
}

TEST(Child, LetsWhatAWrapperStartedShutDown) {
  Watched watched(script(R"(sh -c 'trap "sleep 0.1; echo done; exit" TERM; echo ready; while :; do :; done'; :)"));
  watched.first_line();
  watched.child.stop(StopLevel::terminate);
  EXPECT_EQ(watched.finish().signal, SIGTERM);
  EXPECT_EQ(watched.output, "ready\ndone\n");
}

TEST(Child, IsAskedOnceAndKilledAfterItsGrace) {
  Command command = script("trap 'echo asked' TERM; echo ready; while :; do :; done");
  command.grace = 1s;
  Watched watched(command);
  watched.first_line();
  while (!watched.child.wait_for(5ms)) watched.child.stop(StopLevel::terminate);
  EXPECT_EQ(watched.finish().signal, SIGKILL);
  EXPECT_EQ(watched.output, "ready\nasked\n");
}

TEST(Child, TakesEvenADaemonWithIt) {
  pid_t daemon = 0;
  {
    Watched watched(script("trap '' TERM; setsid sleep 1000 & echo $!"));
    watched.finish();
    daemon = std::stoi(watched.output);
    EXPECT_TRUE(exists(daemon));
  }
  EXPECT_FALSE(exists(daemon));
}

TEST(Child, OutlivesTheThreadThatStartedIt) {
  std::optional<Watched> watched;
  std::thread([&] { watched.emplace(script("sleep 0.1")); }).join();
  EXPECT_TRUE(watched->finish().succeeded());
}

TEST(Child, StoppingOneLeavesAnotherRunning) {
  Watched other(script("sleep 1000"));
  Child shared(script("sleep 1000; :"), nullptr);
  shared.stop(StopLevel::kill);
  EXPECT_EQ(shared.wait_for(1h).value().signal, SIGKILL);
  EXPECT_FALSE(other.child.wait_for(20ms));
}

TEST(Child, SaysWhyItCannotStartAndLeavesNoZombie) {
  const test::Scratch scratch;
  const auto start = [&](const std::string& program) {
    return error_of([&] { Watched({.arguments = {program}, .directory = scratch.path()}); });
  };
  scratch.write("text", "");
  fs::permissions(scratch.write("orphan", "#!/no/such/shell\n"), fs::perms::owner_all);
  fs::permissions(scratch.write("noise", "noise"), fs::perms::owner_all);

  EXPECT_THAT(start("./missing"), HasSubstr("./missing does not exist"));
  EXPECT_THAT(start("./text"), HasSubstr("not executable"));
  EXPECT_THAT(start("./"), HasSubstr("is a folder"));
  EXPECT_THAT(start("noise"), HasSubstr("Write ./noise"));
  EXPECT_THAT(start("./noise"), HasSubstr("not a program"));
  EXPECT_THAT(start("./orphan"), HasSubstr("interpreter"));
  EXPECT_THAT(error_of([&] { Watched({.arguments = {"sh"}, .directory = scratch / "gone"}); }),
              HasSubstr("working folder"));
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(FindProgram, UsesTheCommandsOwnPathAndFolder) {
  const test::Scratch scratch;
  scratch.write("first/tool", "not executable");
  fs::permissions(scratch.write("second/tool", ""), fs::perms::owner_all);
  EXPECT_EQ(find_program({{"tool"}, scratch.path(), {{"PATH", "first:second"}}}), scratch / "second/tool");
  EXPECT_EQ(find_program({{"./second/tool"}, scratch.path(), {}}), scratch / "second/tool");
}

/// `line` is a shell command in which $0 is the stand-in for Heaplight.
Command with_stand_in(const std::string& line) { return {.arguments = {"sh", "-c", line, STAND_IN}}; }

TEST(SharedTerminal, TheProgramHasWhatItWouldHaveUnprofiled) {
  const std::string before = "exec 7</dev/null; trap '' HUP; echo input | ";
  const std::string program = "sh -c 'cat; ls /proc/$$/fd; grep -E \"^(Sig[IB]|NSpgid)\" /proc/self/status'; ";
  const std::string output =
      output_of(with_stand_in(before + program + "echo ---; " + before + "$0 shared " + program));
  const std::string unprofiled = output.substr(0, output.find("---"));
  EXPECT_THAT(unprofiled, HasSubstr("input\n0\n1\n2\n7\n"));
  EXPECT_EQ(output, unprofiled + "---\n" + unprofiled);
}

TEST(SharedTerminal, TerminateReachesWhatAWrapperStartedAndNothingElse) {
  const test::Scratch scratch;
  scratch.write("server", "trap 'echo stopped; exit' TERM; echo $1; while :; do :; done");
  Command command = with_stand_in(R"(sleep 1000 & bystander=$!
      sh -c 'exec $0 shared sh -c "sh server $$; :"' $0
      echo status $?; kill -0 $bystander && echo bystander lives)");
  command.directory = scratch.path();
  Watched watched(command);
  kill(std::stoi(watched.first_line()), SIGTERM);
  watched.finish();
  EXPECT_THAT(watched.output, EndsWith("stopped\nstatus 143\nbystander lives\n"));
}

TEST(Child, StartsWithDefaultSignals) {
  EXPECT_EQ(
      output_of(with_stand_in("trap '' HUP; $0 captured grep -c -E '^Sig(Ign|Blk):.*0000000$' /proc/self/status")),
      "2\n");
}

TEST(Child, StartsThoughHeaplightHasNoStandardInput) {
  EXPECT_EQ(output_of(with_stand_in("$0 captured sh -c 'cat; echo fine >&2' <&- 2>&-")), "fine\n");
}

TEST(Child, ItsScratchFolderGoesEvenIfHeaplightIsKilled) {
  const test::Scratch scratch;
  const fs::path kept = scratch.write("kept/file", "");
  const fs::path folder = scratch / "scratch";
  Watched watched(
      {.arguments = {STAND_IN, "captured", "sh", "-c",
                     "cd \"$SCRATCH\" && mkdir a && touch a/b && ln -s ../kept link && echo made; sleep 1000"},
       .environment = {{"SCRATCH", folder}}});
  ASSERT_EQ(watched.first_line(), "made");
  kill(watched.child.pid(), SIGKILL);
  while (fs::exists(folder)) std::this_thread::sleep_for(5ms);
  EXPECT_TRUE(fs::exists(kept));
}

TEST(Child, NothingOutlivesAKilledHeaplight) {
  for (const char* mode : {"shared", "captured"}) {
    Watched watched({.arguments = {STAND_IN, mode, "sh", "-c", "trap '' TERM; setsid sleep 1000 & echo $!; wait"}});
    const pid_t grandchild = std::stoi(watched.first_line());
    kill(watched.child.pid(), SIGKILL);
    EXPECT_EQ(watched.finish().signal, SIGKILL);
    // Should the grandchild stay, the test's own time limit fails it.
    while (exists(grandchild)) std::this_thread::sleep_for(10ms);
  }
}

}  // namespace
}  // namespace heaplight::runners
