#include "runners/native/agent/leaks/leak_scan.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "runners/native/agent/clock.h"
#include "runners/native/agent/leaks/allocator_memory.h"
#include "runners/native/agent/leaks/proc_file.h"
#include "runners/native/agent/leaks/roots.h"
#include "runners/native/agent/leaks/runtime_modules.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

using shared::LeakScan;

// A thread that waits for a disk or for a `vfork` child cannot be stopped, and a page may be one that a stopped
// thread has to supply.
constexpr unsigned most_seconds_to_stop = 5;
constexpr unsigned most_seconds_to_scan = 60;

struct Status {
  unsigned long threads = 0, seccomp_mode = 0, seccomp_filters = 0;
};

Status read_status() {
  Status status;
  for_each_line("/proc/thread-self/status", [&](std::string_view line) {
    read_field(line, "Threads:", status.threads);
    read_field(line, "Seccomp:", status.seccomp_mode);
    read_field(line, "Seccomp_filters:", status.seccomp_filters);
  });
  return status;
}

constinit Status status_at_start;

struct Request {
  int process_id;
  ThreadPosition caller;
};

std::uint32_t counter_count() {
  return std::min(process.tables.header->counters.load(), process.tables.counters.capacity - 1);
}

bool is_anything_in_use() {
  std::int64_t objects = 0;
  for (std::uint32_t id = 1; id <= counter_count(); ++id) {
    const shared::Counter& counter = process.tables.counters[id];
    objects += counter.allocated_objects.get() - counter.freed_objects.get();
  }
  return objects != 0;
}

/// tcmalloc allocates a few objects for itself, and its data is no root.
bool is_allocators_own(std::uint32_t counter) {
  const SharedTables& tables = process.tables;
  const shared::Node leaf = tables.nodes[tables.counters[counter].node.get()];
  return leaf.parent != 0 && runtime_modules.allocator.holds(tables.locations[leaf.location].address);
}

void count_lost(const LiveBlocks& blocks) {
  const SharedTables& tables = process.tables;
  for (const LiveBlock& each : blocks.all()) {
    if (each.is_reached != 0 || !each.block.is_counted() || is_allocators_own(each.block.counter())) continue;
    const std::int64_t objects = weight_of(each.block.size(), process.sample_bytes);
    shared::Lost& lost = tables.lost[each.block.counter()];
    lost.objects += objects;
    lost.bytes += objects * static_cast<std::int64_t>(each.block.size());
  }
}

void give_up_on_alarm() {
  static_cast<void>(std::signal(SIGALRM, [](int) { give_up_scan(); }));
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

int scan(void* data) {
  const auto& [process_id, caller] = *static_cast<const Request*>(data);
  std::atomic<LeakScan>& result = process.tables.header->leak_scan;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The program may have used up its descriptors. These are copies.
  syscall(SYS_close, STDIN_FILENO);
  give_up_on_alarm();

  result = LeakScan::threads_not_stopped;
  alarm(most_seconds_to_stop);
  const StoppedThreads threads(process_id, caller);
  result = LeakScan::failed;
  alarm(most_seconds_to_scan);
  const MemoryMap memory;
  LiveBlocks blocks(process.blocks, memory);
  reach_from_roots(memory, threads.positions(), blocks);
  count_lost(blocks);
  result = LeakScan::done;
  return 0;
}

void scan_in_own_process(bool has_other_threads) {
  using Stack = std::array<char, 256 * 1024>;
  auto* const stack = map_pages<Stack>(1);
  if (stack == nullptr) return;
  Request request{getpid(), position_in_program()};
  // The child starts with the program's handlers, and must run none of them.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  // Under Yama, this lets our descendants trace us.
  if (has_other_threads) prctl(PR_SET_PTRACER, request.process_id);
  // It sends no SIGCHLD, and this thread sleeps until it has ended.
  const int child = clone(scan, stack + 1, CLONE_VM | CLONE_VFORK | CLONE_UNTRACED, &request);
  if (child > 0) syscall(SYS_wait4, child, nullptr, __WALL, nullptr);
  if (has_other_threads) prctl(PR_SET_PTRACER, 0);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  unmap_pages(stack, 1);
}

[[gnu::constructor]] void prepare() {
  const KeepErrno keep;
  const Doing doing(Activity::agent);
  find_runtime_modules();
  find_next_mapping_functions();
  status_at_start = read_status();
}

/// This runs after the executable's static destructors and `atexit` handlers.
[[gnu::destructor]] void scan_at_exit() {
  // A signal handler may call `exit` in the middle of an allocation.
  if (process.link != ProcessState::Link::attached || self.activity != Activity::program) return;
  const Doing doing(Activity::agent);
  if (process.scope == Scope::program) scan_for_leaks();
}

}  // namespace

void give_up_scan() { _exit(1); }

void scan_for_leaks() {
  const KeepErrno keep;
  shared::Header& header = *process.tables.header;
  // Each instance of a parameterized test ends with a scan, and the last one stands.
  if (header.leak_scan.exchange(LeakScan::failed) != LeakScan::none) {
    std::fill_n(process.tables.lost.entries, counter_count() + 1, shared::Lost{});
  }
  if (header.gaps == 0 && !is_anything_in_use()) {
    header.leak_scan = LeakScan::done;
    return;
  }
  if (header.gaps != 0 || process.misses_blocks) {
    header.leak_scan = LeakScan::blocks_missing;
    return;
  }
  // A filter that the program has set for itself may answer `clone` by killing it.
  const Status status = read_status();
  if (status.seccomp_mode != status_at_start.seccomp_mode ||
      status.seccomp_filters != status_at_start.seccomp_filters) {
    return;
  }
  std::optional<ClockStopped> stopped;
  if (process.scope == Scope::test) stopped.emplace();
  scan_in_own_process(status.threads > 1);
}

}  // namespace heaplight::agent
