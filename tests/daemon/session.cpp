#include "tests/daemon/session.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "protocol/file.h"
#include "tests/support/tools.h"

namespace heaplight::test {

Session::Session(const Scratch& folder, const std::string& script, Line line) {
  const std::string prepared = fmt::format(
      "cd '{0}' && export PATH='{1}':\"$PATH\" XDG_CACHE_HOME='{0}/.cache' XDG_STATE_HOME='{0}/.state' TERM=xterm "
      "NO_COLOR=\n{2}\n{3}",
      folder.path().string(), heaplight_binary().parent_path().string(), line == Line::socket ? "exec 2>/dev/null" : "",
      script);
  std::array<int, 2> ends{-1, -1};
  if (line == Line::socket) {
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  } else {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    unlockpt(ends[0]);
    ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC);
  }
  if (ends[1] < 0) throw std::runtime_error("Cannot open a line to a session.");
  line_ = ends[0];
  pid_ = fork();
  if (pid_ == 0) {
    setsid();
    if (line == Line::terminal) ioctl(ends[1], TIOCSCTTY, 0);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(ends[1], stream);
    // Whatever started the tests may have been ignoring them.
    for (const int number : {SIGINT, SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
    execl("/bin/sh", "sh", "-c", prepared.c_str(), nullptr);
    _exit(127);
  }
  close(ends[1]);
}

Session::~Session() {
  if (pid_ > 0) {
    // It may have no group of its own yet.
    kill(pid_, SIGKILL);
    kill(-pid_, SIGKILL);
    wait();
  }
  close(line_);
}

void Session::type(std::string_view text) const { write_all(line_, text, "the session's input"); }
void Session::end_input() const { shutdown(line_, SHUT_WR); }
void Session::signal(int number) const { kill(pid_, number); }

void Session::await_interrupt() const {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    std::ifstream status(fmt::format("/proc/{}/status", pid_));
    std::string word;
    while (status >> word && word != "ShdPnd:") {
    }
    if (std::uint64_t pending = 0; !(status >> std::hex >> pending) || (pending & 1U << (SIGINT - 1)) == 0) return;
  }
}

std::string Session::read() const {
  // Only so that a test that would hang says what it was waiting for.
  constexpr int patience_ms = 120'000;
  if (pollfd output{line_, POLLIN, 0}; poll(&output, 1, patience_ms) == 0) return "";
  std::array<char, 1 << 16> buffer{};
  const ssize_t size = ::read(line_, buffer.data(), buffer.size());
  return size > 0 ? std::string(buffer.data(), size) : "";
}

std::string Session::read_through(std::string_view text) {
  while (unread_.find(text) == std::string::npos) {
    const std::string more = read();
    if (more.empty()) throw std::runtime_error(fmt::format("The output ended without `{}`:\n{}", text, unread_));
    unread_ += more;
  }
  const std::size_t end = unread_.find(text) + text.size();
  return std::exchange(unread_, unread_.substr(end)).substr(0, end);
}

std::string Session::read_rest() {
  for (std::string more; !(more = read()).empty();) unread_ += more;
  return std::exchange(unread_, {});
}

int Session::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, -1), &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Finished run_script(const Scratch& folder, const std::string& script) {
  Session session(folder, "exec 2>.errors\n" + script);
  session.end_input();
  std::string output = session.read_rest();
  return {session.wait(), std::move(output), folder.read(".errors")};
}

void write_project(const Scratch& folder) {
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
set(CMAKE_CXX_COMPILER_FORCED TRUE)
project(app CXX)
add_executable(app_test app_test.cpp)
target_link_libraries(app_test )" LIGHT_TEST_LIBRARIES ")\n");
  folder.write("app_test.cpp", "#include \"" HEAPLIGHT_SOURCE_DIR R"(/tests/runners/native/fixtures/light_test.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void* volatile kept;
TEST(App, Leaks) { for (int i = 0; i < 3; ++i) kept = malloc(100); }
TEST(App, Aborts) { kept = malloc(7); abort(); }
TEST(App, Serves) { kept = malloc(64); char text[32]; if (write(1, text, sprintf(text, "serving as %d\n", getpid()))) for (;;) pause(); }
TEST(App, Floods) { static char text[1000]; memset(text, '.', 999); for (int i = 0; i < 40000; ++i) puts(text); }
)");
}

}  // namespace heaplight::test
