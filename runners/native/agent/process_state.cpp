#include "runners/native/agent/process_state.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "runners/counting/agent/lock.h"
#include "runners/counting/agent/runner_link.h"
#include "runners/native/agent/clock.h"
#include "runners/native/agent/next_allocator.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {

constinit ProcessState process{};
constinit thread_local ThreadLocal self;

namespace {

using Link = ProcessState::Link;

// A forked child inherits these, so its stamps differ from any that its thread has seen.
std::atomic<std::uint32_t> last_stamp;
bool is_wiped_on_fork;

void wipe_on_fork() {
  if (is_wiped_on_fork) return;
  is_wiped_on_fork = true;
  if (madvise(&process, sizeof process, MADV_WIPEONFORK) != 0) {
    pthread_atfork(nullptr, nullptr, [] { std::memset(static_cast<void*>(&process), 0, sizeof process); });
  }
}

/// Leaves nearly all of a limited address space to the program.
std::uint32_t choose_shrink() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  std::uint32_t shrink = 0;
  while (shrink < shared::Layout::max_shrink && shared::Layout::at(0, shrink).size_bytes > limit.rlim_cur / 32) {
    ++shrink;
  }
  return shrink;
}

bool map_shared_memory() {
  const std::uint32_t shrink = choose_shrink();
  std::array<char, 16> name{};
  prctl(PR_GET_NAME, name.data());
  Answer answer(Topic::attach, is_in_test() ? 1 : 0, shrink, name.data());
  std::array<std::uint64_t, 3> words{};
  if (!answer.read(words)) return false;

  const std::size_t size = shared::Layout::at(0, shrink).size_bytes;
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, answer.descriptor(), 0);
  if (memory == MAP_FAILED) return false;
  madvise(memory, size, MADV_DONTFORK);
  madvise(memory, size, MADV_DONTDUMP);
  process.tables = {shared::Layout::at(reinterpret_cast<std::uintptr_t>(memory), shrink)};
  process.id = static_cast<std::uint32_t>(words[0]);
  process.scope = static_cast<Scope>(words[1]);
  process.sample_bytes = words[2];
  start_clock();
  process.batch_owners = map_pages<ThreadState*>(process.tables.counters.capacity / counter_batch);
  if (process.batch_owners == nullptr) process.tables.report(shared::Gap::out_of_memory);
  return process.batch_owners != nullptr;
}

/// No destructor can tell when a thread is done, since later destructors may allocate. The kernel can.
ThreadState* take_dead_state() {
  constexpr std::size_t most_checks = 8;
  const std::size_t count = process.threads.size();
  for (std::size_t check = 0; check < count && check < most_checks; ++check) {
    ThreadState* const state = process.threads[process.next_thread_to_check++ % count];
    if (syscall(SYS_tgkill, getpid(), state->thread_id, 0) != 0 && errno == ESRCH) return state;
  }
  return nullptr;
}

ThreadState* make_state() {
  auto* const state = map_pages<ThreadState>(1);
  if (state != nullptr && process.threads.push_back(state)) return state;
  unmap_pages(state, 1);
  process.tables.report(shared::Gap::out_of_memory);
  return nullptr;
}

ThreadState* adopt_state(int thread_id) {
  const Locked locked(process.mutex);
  const SharedTables& tables = process.tables;
  ThreadState* state = take_dead_state();
  if (state == nullptr) state = make_state();
  if (state == nullptr) return nullptr;
  state->thread_id = thread_id;
  self.latest_block = 0;
  self.sampler.seed(spread(shared::monotonic_ns()) << 32 ^ static_cast<std::uint64_t>(thread_id));
  state->walker.forget();
  if (!state->trie.restart(tables)) return nullptr;
  // The first thread must learn that it is no longer alone.
  if (++tables.header->recording_threads == 2) outdate_threads();
  return state;
}

}  // namespace

void outdate_threads() { process.stamp.store(++last_stamp); }

bool attach() {
  // The loader allocates before libc has an environment to read.
  if (process.link == Link::untried && (find_runner() || environ != nullptr)) {
    const KeepErrno keep;
    const Locked locked(process.mutex);
    if (process.link == Link::untried) {
      const bool is_forked = is_wiped_on_fork;
      wipe_on_fork();
      const bool is_attached = map_shared_memory();
      // A forked child knows nothing of the blocks it inherits, and a program is sampled to spare it the cost.
      process.keeps_picked_only = process.scope == Scope::program && process.sample_bytes != 0;
      if (!is_attached || is_forked || process.keeps_picked_only) process.misses_blocks = true;
      process.link = is_attached ? Link::attached : Link::declined;
      outdate_threads();
    }
  }
  return process.link == Link::attached;
}

void update_self() {
  const KeepErrno keep;
  const bool is_attached = attach();
  // Read first: a change made while this function runs must bring the thread here again.
  const std::uint32_t stamp = process.stamp.load();
  self.counts_allocations = self.counts_frees = self.is_outsider = false;
  self.passing_stamp = UINT32_MAX;
  if (!is_attached) {
    if (process.link == Link::declined) self.stamp = stamp;
    return;
  }
  if (self.process_id != process.id) self.state = nullptr;
  self.process_id = process.id;
  self.stamp = stamp;
  if (process.scope == Scope::test && !is_in_test()) return;

  const int thread_id = static_cast<int>(syscall(SYS_gettid));
  if (self.state == nullptr) self.state = adopt_state(thread_id);
  if (self.state == nullptr) return;
  self.is_outsider = process.scope == Scope::test && is_older_than_test(thread_id);
  self.counts_allocations = !self.is_outsider;
  self.counts_frees = true;
  self.state->live.publish();
  // Another allocator's functions may call one another through our hooks, which would give a block two chances.
  if (process.keeps_picked_only && next.spacing == Spacing::glibc) self.passing_stamp = stamp;

  // Another thread can load a library into the gap before `dlclose` has returned to our hook.
  if (process.unloads_under_way != 0) {
    process.code.refresh(process.tables);
    self.stamp = UINT32_MAX;
  }
  if (self.state->code_generation != process.code.generation()) {
    self.state->code_generation = process.code.generation();
    self.state->walker.forget();
  }
}

}  // namespace heaplight::agent
