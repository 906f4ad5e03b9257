#include "daemon/cli/signals.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace heaplight::cli {
namespace {

using runners::StopLevel;

/// `timeout` and service managers signal the process and then its group, and mean it once.
constexpr std::int64_t echo_ms = 200;
/// A program such as a shell takes Ctrl-C and carries on. One that comes after this long is a first again.
constexpr std::int64_t impatience_ms = 5000;

std::atomic<bool> shares_terminal = false;
std::atomic<StopLevel> level = StopLevel::none;
std::atomic<int> last_signal = SIGINT;
std::atomic<std::int64_t> last_signal_ms = 0;
std::atomic<int> toggles = 0;

std::int64_t now_ms() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void on_stop_signal(int signal, siginfo_t* info, void* /*context*/) {
  const std::int64_t now = now_ms();
  const std::int64_t since_last_ms = now - last_signal_ms.exchange(now);
  const bool is_from_keyboard = (signal == SIGINT || signal == SIGQUIT) && info->si_code == SI_KERNEL;
  last_signal = signal;
  if (level >= StopLevel::terminate) {
    if (is_from_keyboard || since_last_ms > echo_ms) level = StopLevel::kill;
    return;
  }
  const bool is_repeat = level == StopLevel::interrupted && since_last_ms < impatience_ms;
  level = is_from_keyboard && shares_terminal && !is_repeat ? StopLevel::interrupted : StopLevel::terminate;
}

bool is_ignored(int signal) {
  struct sigaction present{};
  return sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_IGN;
}

}  // namespace

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void catch_stop_signals(bool program_shares_terminal) {
  shares_terminal = program_shares_terminal;
  struct sigaction action{};
  action.sa_sigaction = on_stop_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  // A script's background jobs start with SIGINT ignored, yet `kill -INT` is how scripts end a profiler.
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Under `nohup`, the run goes on.
  for (const int signal : {SIGHUP, SIGQUIT}) {
    if (!is_ignored(signal)) sigaction(signal, &action, nullptr);
  }
}

StopLevel requested_stop() { return level; }

void catch_toggle_signal() {
  struct sigaction action{};
  action.sa_handler = [](int) { ++toggles; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
}

bool take_toggle() {
  if (toggles == 0) return false;
  --toggles;
  return true;
}

int exit_status_when_stopped() { return 128 + last_signal; }

}  // namespace heaplight::cli
