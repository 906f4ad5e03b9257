// Programs and builds that hang or flood, a daemon that is killed, and one that lives long.
#include <fmt/format.h>

#include <csignal>

#include "tests/daemon/faults/faults.h"

namespace heaplight::test {
namespace {

/// Ignores SIGTERM, leaves a grandchild in a session of its own, and stops itself whenever it is woken.
constexpr const char* stubborn_script =
    "trap '' TERM HUP; (setsid sleep 1000 & echo \"pid $!;\"); while :; do kill -STOP $$; done";

class ProcessFaults : public Faults {
 protected:
  /// A sanitizer's own memory would hide the daemon's.
  void check_peak_memory() const {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    constexpr int most_kb = 200'000;
    EXPECT_LT(std::stoi(check_script(fmt::format("sed -n s/VmHWM://p /proc/{}/status", daemon_pid), 0)), most_kb);
#endif
  }

  /// Counts of the daemon's descriptors, threads, children and temporary files.
  [[nodiscard]] std::string holdings() const {
    return check_script(fmt::format("cd /proc/{}; ls fd | wc -l; ls task | wc -l; cat task/*/children | wc -w; "
                                    "ls -A \"$TMPDIR\" | wc -l",
                                    daemon_pid),
                        0);
  }

  /// One that passes, with a view asked; one whose build fails; and one that is stopped.
  void make_three_runs() {
    const std::string id = std::to_string(++rounds_);
    profile_script("passes " + id, "true");
    const Json run = expect(R"({"id": "passes )" + id + "\"}")["result"]["run"];
    check("heaplight/flame", Json{{"run", run}}.dump(), R"({"result": {}})");
    profile_script("fails " + id, "true", "false");
    expect(R"({"id": "fails )" + id + R"(", "result": {"state": "error"}})");
    profile_script("waits " + id, "echo pid $$; exec sleep 1000");
    printed_pid();
    notify("$/cancelRequest", Json{{"id", "waits " + id}}.dump());
    expect(R"({"id": "waits )" + id + "\"}");
    inbox.clear();
  }

 private:
  int rounds_ = 0;
};

TEST_F(ProcessFaults, AStubbornProgramIsKilledByASecondStopAndKeepsItsProfile) {
  profile_script("hangs", stubborn_script);
  const int grandchild = printed_pid();
  for (int stop = 0; stop < 2; ++stop) check("heaplight/stop", R"({"run": "1"})", "{}");
  EXPECT_GT(expect(R"({"id": "hangs", "result": {"result": "stopped"}})")["result"]["totals"][0]["total"], 0);
  EXPECT_NE(kill(grandchild, 0), 0);
}

TEST_F(ProcessFaults, AKilledDaemonLeavesNoProcessAndLosesNoFinishedRun) {
  profile_script("finished", "true");
  const std::string path = expect(R"({"id": "finished"})")["result"]["path"];
  for (const bool is_in_build : {true, false}) {
    profile_script(fmt::format("killed {}", is_in_build), stubborn_script, is_in_build ? stubborn_script : "true");
    printed_pid();
    kill_daemon();
  }
  check("heaplight/open", Json{{"path", path}}.dump(), R"({"result": {"result": "exited"}})");
  check("heaplight/history", R"({"run": "1"})", R"({"result": {"entries": [{"result": "exited"}]}})");
}

TEST_F(ProcessFaults, TheDaemonAnswersInBoundedMemoryDuringAnEndlessLine) {
  profile_script("floods", "head -c 400000000 /dev/zero | tr '\\0' x; touch $DIR/flooded; exec sleep 1000");
  // Meanwhile this client reads nothing.
  check_script("until [ -e flooded ]; do sleep 0.05; done", 0);
  check("heaplight/flame", R"({"run": "1"})", R"({"result": {}})");
  check_peak_memory();
}

TEST_F(ProcessFaults, ABuildThatFloodsKeepsItsLastWordsInBoundedMemory) {
  profile_script("floods", "true",
                 "yes compiling | head -n 30000000; echo 'main.c:1:1: error: at long last'; touch ../flooded; false");
  check_script("until [ -e flooded ]; do sleep 0.05; done", 0);
  expect(R"({"id": "floods", "result": {"error": {"cause": "~error: at long last"}}})");
  check_peak_memory();
}

TEST_F(ProcessFaults, ManyRunsLeaveNoDescriptorThreadChildOrFile) {
  const std::string before = holdings();
  // More than the daemon keeps.
  for (int round = 0; round < 8; ++round) make_three_runs();
  // A run's thread ends just after the reply.
  EXPECT_TRUE(eventually([&] { return holdings() == before; })) << before << "became\n" << holdings();
}

}  // namespace
}  // namespace heaplight::test
