#include "runners/native/agent/test_scope.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "runners/counting/agent/runner_link.h"
#include "runners/native/agent/clock.h"
#include "runners/native/agent/leaks/leak_scan.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

TestOrder order;
/// In the order in which they first began. Kept only if a test's turn depends on it.
PageVector<const void*> tests_seen;
std::uint64_t tests_recorded;
PageVector<int> older_threads;
bool has_listed_threads;
std::atomic<bool> in_test;

void list_other_threads() {
  const long folder = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 4096> entries;
  for (long size = 0; (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (long offset = 0; offset < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(&entries[offset]);
      offset += entry->d_reclen;
      const long thread_id = std::strtol(entry->d_name, nullptr, 10);
      if (thread_id == 0 || thread_id == syscall(SYS_gettid)) continue;
      if (!older_threads.push_back(static_cast<int>(thread_id))) process.tables.report(shared::Gap::out_of_memory);
    }
  }
  syscall(SYS_close, folder);
  keep_in_children(older_threads);
}

/// A test that calls `exit` never ends, but the destructors of older statics are not its own.
void stop_at_exit() {
  if (in_test.exchange(false)) outdate_threads();
}

Turn turn_of(const void* test) {
  if (order.warms_up == 0 && order.first == 0) return Turn::recorded;
  const auto position = static_cast<std::uint64_t>(std::ranges::find(tests_seen, test) - tests_seen.begin()) + 1;
  const bool is_new = position > tests_seen.size();
  if (is_new && !tests_seen.push_back(test)) process.tables.report(shared::Gap::out_of_memory);
  keep_in_children(tests_seen);
  if (order.first != 0 && (position < order.first || position >= order.first + order.count)) return Turn::passed_over;
  return is_new && order.warms_up != 0 ? Turn::warm_up : Turn::recorded;
}

shared::Role role_of(std::uint32_t location) {
  shared::Cell<shared::Role>& role = process.tables.locations[location].role;
  if (role.get() == shared::Role::unknown) {
    const ClockStopped stopped;
    std::array<std::uint64_t, 1> word{};
    if (!Answer(Topic::role, process.id, location).read(word)) return shared::Role::user;
    role.set(static_cast<shared::Role>(word[0]));
  }
  return role.get();
}

}  // namespace

void follow_order(const TestOrder& given) { order = given; }

Turn begin_test(const void* test) {
  const KeepErrno keep;
  const Doing doing(Activity::agent);
  if (!attach()) return Turn::recorded;
  const Turn turn = turn_of(test);
  // The warm-up and the instances of a parameterized test are one test, and share the threads that they start.
  if (turn != Turn::passed_over && !std::exchange(has_listed_threads, true)) list_other_threads();
  if (turn != Turn::recorded) return turn;

  shared::Header& header = *process.tables.header;
  if (header.tests_begun == 0) {
    static_cast<void>(std::atexit(stop_at_exit));
    header.test_begin_ns = header.clock_ns();
    process.timeline.take_reading_now(process.tables);
  }
  ++header.tests_begun;
  in_test = true;
  outdate_threads();
  return turn;
}

void end_test() {
  const Doing doing(Activity::agent);
  if (!in_test.exchange(false) || !attach()) return;
  shared::Header& header = *process.tables.header;
  if (self.state != nullptr && self.process_id == process.id) self.state->live.publish();
  process.timeline.take_reading_now(process.tables);
  header.test_end_ns = header.clock_ns();
  ++header.tests_ended;
  outdate_threads();
  if (++tests_recorded >= order.count) scan_for_leaks();
}

bool is_in_test() { return in_test; }

bool is_older_than_test(int thread_id) { return std::ranges::find(older_threads, thread_id) != older_threads.end(); }

bool is_framework_stack(std::uint32_t shared_node) {
  const SharedTables& tables = process.tables;
  for (shared::Node node = tables.nodes[shared_node]; node.parent != 0; node = tables.nodes[node.parent]) {
    const shared::Role role = role_of(node.location);
    if (role != shared::Role::library) return role == shared::Role::framework;
  }
  return false;
}

}  // namespace heaplight::agent
