// The keeper is a fork of a process with threads, and never calls exec: nothing here may allocate or lock.
#include "runners/process/keeper.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <span>
#include <string_view>

#include "runners/process/numbered_entries.h"

namespace heaplight::runners {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Enough for a compiler to remove its temporary files, and for make to remove a half-written one.
constexpr auto grace_when_abandoned = 1s;
// A process of another user, as under sudo, cannot be killed, and must not hold Heaplight up for ever.
constexpr auto patience_with_killing = 5s;
constexpr int tick_ms = 10;

/// 0 if the process is gone.
pid_t parent_of(const Descriptor& proc, pid_t process) {
  std::array<char, 32> path{};
  std::ranges::copy("/stat", std::to_chars(path.data(), path.data() + 16, process).ptr);
  const Descriptor file(openat(proc.get(), path.data(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> buffer{};
  const ssize_t size = read(file.get(), buffer.data(), buffer.size());
  if (size <= 0) return 0;

  // "id (name) S parent ...", where the name may hold anything.
  const std::string_view text(buffer.data(), static_cast<std::size_t>(size));
  const std::size_t start = text.rfind(')') + std::string_view(") S ").size();
  pid_t parent = 0;
  if (start < text.size()) std::from_chars(text.data() + start, text.data() + text.size(), parent);
  return parent;
}

/// The /proc of another PID namespace gives our numbers to other processes.
bool is_own_namespace(const Descriptor& proc) {
  std::array<char, 16> self{};
  pid_t id = 0;
  const ssize_t size = readlinkat(proc.get(), "self", self.data(), self.size());
  if (size > 0) std::from_chars(self.data(), self.data() + size, id);
  return id == getpid();
}

/// This process's descendants at one moment.
class Descendants {
 public:
  static constexpr int all_generations = 1024;

  Descendants() = default;
  explicit Descendants(int generations) {
    const Descriptor proc(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!is_own_namespace(proc)) return;
    const pid_t self = getpid();
    for_each_numbered_entry(proc, [&](pid_t process) {
      pid_t ancestor = parent_of(proc, process);
      for (int step = 1; step < generations && ancestor > 1 && ancestor != self; ++step) {
        ancestor = parent_of(proc, ancestor);
      }
      if (ancestor == self) add(process);
    });
  }

  void add(pid_t process) {
    if (count_ < ids_.size() && !contains(process)) ids_[count_++] = process;
  }
  [[nodiscard]] std::span<const pid_t> ids() const { return {ids_.data(), count_}; }
  [[nodiscard]] bool contains(pid_t process) const { return std::ranges::count(ids(), process) != 0; }

 private:
  std::array<pid_t, 4096> ids_{};
  std::size_t count_ = 0;
};

/// Follows no link.
void remove_tree(int parent, const char* name, int depth_left = 16) {
  if (unlinkat(parent, name, 0) == 0 || depth_left == 0) return;
  const Descriptor folder(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  for_each_entry(folder, [&](const char* entry) {
    if (const std::string_view text = entry; text != "." && text != "..")
      remove_tree(folder.get(), entry, depth_left - 1);
  });
  unlinkat(parent, name, AT_REMOVEDIR);
}

class Keeper {
 public:
  Keeper(const KeeperSetup& setup, pid_t child) : line_(setup.line), grace_(setup.grace), child_(child) {}

  void run() {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    const Descriptor endings(signalfd(-1, &child_ended, SFD_NONBLOCK));

    report(child_);
    while (reap()) {
      const auto now = Clock::now();
      if (now >= kill_time_) {
        if (now - kill_time_ > patience_with_killing) return;
        kill_all();
      }
      std::array<pollfd, 2> events{{{line_, POLLIN, 0}, {endings.get(), POLLIN, 0}}};
      poll(events.data(), events.size(), is_stopping() || !endings ? tick_ms : -1);
      if (events[0].revents != 0) obey();
      for (signalfd_siginfo ignored{}; read(endings.get(), &ignored, sizeof ignored) > 0;) {
      }
    }
  }

 private:
  [[nodiscard]] bool is_stopping() const { return kill_time_ != Clock::time_point::max(); }

  void report(int value) const { send(line_, &value, sizeof value, MSG_NOSIGNAL); }

  /// Whether any descendant is left.
  bool reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
      if (ended != child_) continue;
      child_ = 0;
      report(status);
      // The child may have started these just as it was asked to end.
      if (is_stopping()) ask_to_end(Descendants(1));
    }
    return ended == 0;
  }

  void obey() {
    KeeperRequest request{};
    if (recv(line_, &request, sizeof request, 0) <= 0) {
      line_ = -1;
      terminate(grace_when_abandoned);
    } else if (request == KeeperRequest::terminate) {
      terminate(grace_);
    } else {
      kill_time_ = std::min(kill_time_, Clock::now());
    }
  }

  void terminate(std::chrono::milliseconds grace) {
    if (!is_stopping()) ask_to_end(everyone());
    kill_time_ = std::min(kill_time_, Clock::now() + grace);
  }

  /// Many programs take a second SIGTERM to mean "at once", so each process gets one.
  void ask_to_end(const Descendants& processes) {
    for (const pid_t process : processes.ids()) {
      if (asked_.contains(process)) continue;
      asked_.add(process);
      kill(process, SIGTERM);
      kill(process, SIGCONT);
    }
  }

  void kill_all() const {
    const Descendants processes = everyone();
    for (const pid_t process : processes.ids()) kill(process, SIGKILL);
  }

  [[nodiscard]] Descendants everyone() const {
    Descendants processes(Descendants::all_generations);
    if (child_ != 0) processes.add(child_);
    return processes;
  }

  int line_;
  std::chrono::milliseconds grace_;
  pid_t child_;  ///< 0 once reaped, since the number may then be another process's.
  Clock::time_point kill_time_ = Clock::time_point::max();
  Descendants asked_;
};

}  // namespace

bool fork_under_keeper(const KeeperSetup& setup) {
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t keeper = getpid();
  const bool has_scratch = *setup.scratch_folder != '\0';
  if (has_scratch && mkdir(setup.scratch_folder, S_IRWXU) != 0) return false;
  const pid_t child = fork();
  if (child < 0) {
    if (has_scratch) rmdir(setup.scratch_folder);
    return false;
  }
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper) _exit(1);
    return true;
  }

  // Whoever kills Heaplight by its group or its name must leave the keeper to clean up.
  setpgid(0, 0);
  prctl(PR_SET_NAME, "hl-keeper");
  // The output stays open so that Heaplight's death does not cut a shutdown short with SIGPIPE.
  for_each_descriptor([&](int descriptor) {
    if (descriptor != setup.line && descriptor != setup.output) close(descriptor);
  });
  Keeper(setup, child).run();
  if (has_scratch) remove_tree(AT_FDCWD, setup.scratch_folder);
  _exit(0);
}

}  // namespace heaplight::runners
