// The worst day of a daemon, with the real build and program of each runtime.
// Each project in programs/ has a build that reads its gate file, and so waits for as long as that is a pipe. Without
// an argument its program ends. Given one, it runs that in a shell, and then prints "flood" for ever.
#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>

#include "runners/process/descriptor.h"
#include "tests/daemon/faults/faults.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

struct Runtime {
  std::string project;
  std::string tool;
  std::string file;
  std::string entry_point = "main";
  std::string gate = "gate";
};

void PrintTo(const Runtime& runtime, std::ostream* text) { *text << runtime.project; }

class RuntimeFaults : public Faults, public testing::WithParamInterface<Runtime> {
 protected:
  void SetUp() override {
    REQUIRE_TOOL(GetParam().tool);
    std::filesystem::copy(HEAPLIGHT_SOURCE_DIR "/tests/daemon/faults/programs/" + GetParam().project, folder / "app");
  }

  void profile_main(const std::string& id, const std::vector<std::string>& arguments = {}) const {
    const Runtime& runtime = GetParam();
    profile(id,
            Json{{"uri", "file://$DIR/app/" + runtime.file}, {"name", runtime.entry_point}, {"arguments", arguments}}
                .dump());
  }

  void kill_daemon_in_a_build() {
    const std::filesystem::path gate = folder / "app" / GetParam().gate;
    check_script(fmt::format("mv {0} kept && mkfifo {0}", gate.string()), 0);
    profile_main("building");
    runners::Descriptor writer;
    // That succeeds only once there is a reader.
    ASSERT_TRUE(eventually([&] {
      writer = runners::Descriptor(open(gate.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
      return static_cast<bool>(writer);
    }));
    kill_daemon();
    std::filesystem::rename(folder / "kept", gate);
  }

  /// Returns what the daemon says of the run.
  Json start_flood(const std::string& id, const std::string& run) {
    profile_main(id, {"trap '' TERM HUP; setsid sleep 1000 >/dev/null 2>&1 &"});
    expect(Json{{"params", {{"run", run}, {"text", "~flood\nflood\n"}}}}.dump());
    return expect(Json{{"params", {{"run", run}, {"state", "running"}}}}.dump())["params"];
  }
};

TEST_P(RuntimeFaults, KillsAndFloodsLeaveNoProcessAndLoseNoFinishedRun) {
  ASSERT_NO_FATAL_FAILURE(kill_daemon_in_a_build());
  profile_main("finished");
  const Json finished = expect(R"({"id": "finished"})")["result"];
  ASSERT_EQ(finished["result"], "exited") << finished;
  EXPECT_GT(finished["totals"][0]["total"], 0);

  start_flood("stopped", "2");
  for (int stop = 0; stop < 2; ++stop) check("heaplight/stop", R"({"run": "2"})", R"({"result": {}})");
  EXPECT_EQ(expect(R"({"id": "stopped"})")["result"]["result"], "stopped");
  EXPECT_THAT(processes(), testing::Not(testing::Contains("sleep")));

  const Json cut_off = start_flood("killed", "3");
  EXPECT_THAT(processes(), testing::Contains("sleep"));
  kill_daemon();
  check("heaplight/open", Json{{"path", finished["path"]}}.dump(),
        Json{{"result", {{"result", "exited"}, {"totals", finished["totals"]}}}}.dump());
  EXPECT_THAT(check("heaplight/open", Json{{"path", cut_off["path"]}}.dump(), "{}").dump(),
              testing::HasSubstr("The profile is incomplete."));
}

INSTANTIATE_TEST_SUITE_P(Each, RuntimeFaults,
                         testing::Values(Runtime{"native", "cmake", "main.c"}, Runtime{"go", "go", "main.go"},
                                         Runtime{"dotnet", "dotnet", "Program.cs", "Main"},
                                         Runtime{"dart", "dart", "main.dart", "main", "gate.dart"}));

}  // namespace
}  // namespace heaplight::test
