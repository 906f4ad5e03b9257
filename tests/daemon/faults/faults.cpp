#include "tests/daemon/faults/faults.h"

#include <fmt/format.h>
#include <linux/capability.h>
#include <sys/prctl.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

namespace heaplight::test {

Faults::Faults() {
  std::filesystem::create_directory(folder / "tmp");
  folder.write("script/main.c", "int main(void) {}\n");
  folder.write("script/heaplight.toml", "[build]\ncommand = ['sh', 'build.sh']\nexecutable = '/bin/sh'\n");
  restart();
}

Faults::~Faults() { run_script(folder, "chmod -R u+w ."); }

void Faults::restart() {
  // With the user's own build cache, since a new one costs Go half a minute.
  start("echo $$ > daemon.pid; export TMPDIR=$PWD/tmp GOCACHE=$(unset XDG_CACHE_HOME; go env GOCACHE)");
  initialize();
  daemon_pid = std::stoi(folder.read("daemon.pid"));
}

void Faults::kill_daemon() {
  daemon->signal(SIGKILL);
  daemon->wait();
  EXPECT_TRUE(eventually([&] { return processes().empty(); })) << testing::PrintToString(processes());
  EXPECT_EQ(check_script("find tmp .cache .state -name '.heaplight-*' -o -name 'work-*' -o "
                         "-path 'tmp/heaplight-*' 2>/dev/null; true",
                         0),
            "");
  restart();
}

std::vector<std::string> Faults::processes() const {
  const std::string mark = "XDG_STATE_HOME=" + folder.path().string();
  std::vector<std::string> names;
  for (const std::filesystem::path& process : std::filesystem::directory_iterator("/proc")) {
    std::string environment;
    std::getline(std::ifstream(process / "environ"), environment, '\xff');
    if (environment.find(mark) == std::string::npos) continue;
    std::getline(std::ifstream(process / "comm"), names.emplace_back());
  }
  return names;
}

void Faults::profile_script(const std::string& id, const std::string& program, const std::string& build) const {
  folder.write("script/build.sh", build);
  profile(id, Json{{"uri", "file://$DIR/script/main.c"}, {"name", "main"}, {"arguments", {"-c", program}}}.dump());
}

int Faults::printed_pid() {
  const std::string text = expect(R"({"method": "heaplight/output", "params": {"text": "~pid "}})")["params"]["text"];
  return std::stoi(text.substr(text.find("pid ") + 4));
}

std::string Faults::check_script(const std::string& script, int status) const {
  const Finished finished = run_script(folder, "exec 2>&1; export TMPDIR=$PWD/tmp; " + script);
  EXPECT_EQ(finished.status, status) << script << '\n' << finished.output;
  return finished.output;
}

bool Faults::make_read_only(const std::string& folders) const {
  // Without this right, modes hold for root too.
  prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  const std::string script = "for f in {}; do mkdir -p $f && chmod a-w $f && ! touch $f/trial || exit 1; done";
  return run_script(folder, fmt::format(fmt::runtime(script), folders)).status == 0;
}

bool Faults::can_mount() const { return run_script(folder, "unshare -rm mount -t tmpfs none tmp").status == 0; }

std::string Faults::check_on_small_disk(const std::string& script) const {
  folder.write("steps", R"(
    mkdir -p disk && mount -t tmpfs -o size=4m none disk || exit
    export XDG_CACHE_HOME=$PWD/disk/cache XDG_STATE_HOME=$PWD/disk/state
    fill() { cat /dev/zero >disk/filler 2>/dev/null; }
    )" + script);
  return check_script("unshare -rm sh steps", 0);
}

void limit_file_size(int process, rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(prlimit(process, RLIMIT_FSIZE, nullptr, &limit), 0);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  ASSERT_EQ(prlimit(process, RLIMIT_FSIZE, &limit, nullptr), 0);
}

bool eventually(const std::function<bool()>& holds) {
  for (int step = 0; step < 2400; ++step, std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    if (holds()) return true;
  }
  return false;
}

}  // namespace heaplight::test
