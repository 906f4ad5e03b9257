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
  daemon = std::make_unique<Session>(folder, "echo $$ > daemon.pid; TMPDIR=$PWD/tmp exec heaplight serve --stdio");
  inbox.clear();
  initialize();
  daemon_pid = std::stoi(folder.read("daemon.pid"));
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

void limit_file_size(int process, rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(prlimit(process, RLIMIT_FSIZE, nullptr, &limit), 0);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  ASSERT_EQ(prlimit(process, RLIMIT_FSIZE, &limit, nullptr), 0);
}

bool comes_to_an_end(int process) {
  for (int step = 0; step < 6000; ++step, std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    if (kill(process, 0) != 0) return true;
  }
  return false;
}

}  // namespace heaplight::test
