#include "runners/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "runners/process/descriptor.h"
#include "runners/process/keeper.h"
#include "runners/process/launch.h"

namespace heaplight::runners {
namespace {

using Clock = std::chrono::steady_clock;

void check(int result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
}

/// If Heaplight was started with a standard stream closed, a new descriptor takes that number.
Descriptor above_standard_streams(Descriptor descriptor) {
  if (descriptor.get() > STDERR_FILENO) return descriptor;
  Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  check(moved.get(), "Cannot duplicate a descriptor");
  return moved;
}

struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

Channel own(const std::array<int, 2>& ends) {
  Channel channel{Descriptor(ends[0]), Descriptor(ends[1])};
  return {above_standard_streams(std::move(channel.ours)), above_standard_streams(std::move(channel.theirs))};
}

Channel open_line() {
  std::array<int, 2> ends{};
  check(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "Cannot open a socket");
  return own(ends);
}

Channel open_pipe() {
  std::array<int, 2> ends{};
  check(pipe2(ends.data(), O_CLOEXEC), "Cannot open a pipe");
  return own(ends);
}

ExitStatus decode(int wait_status) {
  if (WIFSIGNALED(wait_status)) return {.signal = WTERMSIG(wait_status)};
  return {.code = WEXITSTATUS(wait_status)};
}

}  // namespace

struct Child::State {
  OutputHandler on_output;
  Descriptor line;  ///< Closed once the keeper has gone, and with it every descendant.
  Descriptor output;
  pid_t keeper = 0;
  pid_t child = 0;
  StopLevel level = StopLevel::none;
  std::optional<ExitStatus> status;

  /// A wrapper script dies of SIGTERM at once, while what it started still needs its time.
  [[nodiscard]] bool has_ended() const { return status && (level < StopLevel::terminate || !line); }

  [[nodiscard]] std::optional<int> receive() const {
    int value = 0;
    ssize_t size = 0;
    // A keeper that exits with a request unread causes one ECONNRESET, ahead of what it had sent.
    do {
      size = recv(line.get(), &value, sizeof value, 0);
    } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    return size == sizeof value ? std::optional(value) : std::nullopt;
  }

  void hear_keeper() {
    if (const auto wait_status = receive()) {
      status = decode(*wait_status);
      return;
    }
    line.reset();
    // The kernel kills a child whose keeper has died.
    if (!status) status = ExitStatus{.signal = SIGKILL};
  }

  /// Only what is in the pipe now: a grandchild may keep it open, or go on filling it.
  void pass_on_output() const {
    int waiting = 0;
    if (!output || ioctl(output.get(), FIONREAD, &waiting) != 0 || waiting == 0) return;
    std::string text(static_cast<std::size_t>(waiting), '\0');
    const ssize_t size = read(output.get(), text.data(), text.size());
    if (size > 0) on_output({text.data(), static_cast<std::size_t>(size)});
  }
};

Child::Child(const Command& command, OutputHandler on_output) : state_(std::make_unique<State>()) {
  Channel line = open_line();
  Channel output = on_output ? open_pipe() : Channel();
  state_->on_output = std::move(on_output);
  state_->keeper = launch(command, {line.theirs.get(), output.ours.get(), output.theirs.get()});
  line.theirs.reset();
  state_->line = std::move(line.ours);
  state_->output = std::move(output.ours);
  state_->child = state_->receive().value_or(0);
}

Child::~Child() {
  // Closing would not do while another thread's fork holds a copy of the socket.
  if (state_->line) shutdown(state_->line.get(), SHUT_RDWR);
  while (waitpid(state_->keeper, nullptr, 0) < 0 && errno == EINTR) {
  }
}

int Child::pid() const { return state_->child; }

std::optional<ExitStatus> Child::wait_for(std::chrono::milliseconds time) {
  State& state = *state_;
  const auto start = Clock::now();
  for (auto left = time; !state.has_ended();) {
    std::array<pollfd, 2> events{{{state.line.get(), POLLIN, 0}, {state.output.get(), POLLIN, 0}}};
    poll(events.data(), events.size(), static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, 60'000)));
    if (events[0].revents != 0) state.hear_keeper();
    state.pass_on_output();
    if (events[1].revents == POLLHUP) state.output.reset();

    left = time - std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start);
    if (left.count() <= 0) break;
  }
  return state.has_ended() ? state.status : std::nullopt;
}

void Child::stop(StopLevel level) {
  if (level <= state_->level || state_->has_ended()) return;
  state_->level = level;
  if (level == StopLevel::interrupted) return;
  const auto request = level == StopLevel::kill ? KeeperRequest::kill : KeeperRequest::terminate;
  send(state_->line.get(), &request, sizeof request, MSG_NOSIGNAL);
}

}  // namespace heaplight::runners
