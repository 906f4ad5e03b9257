// Everything the agent keeps for a process and for each of its threads.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "runners/counting/agent/id_map.h"
#include "runners/counting/agent/sampler.h"
#include "runners/counting/agent/shared_tables.h"
#include "runners/counting/agent/stack_trie.h"
#include "runners/counting/agent/stack_walker.h"
#include "runners/counting/agent/timeline.h"
#include "runners/native/agent/block_filter.h"
#include "runners/native/agent/block_map.h"
#include "runners/native/agent/code_map.h"
#include "runners/native/agent/full_unwinder.h"
#include "runners/native/agent/live_heap.h"
#include "runners/native/agent/messages.h"

namespace heaplight::agent {

/// Belongs to one thread, and after its death to another. Valid when zeroed.
struct ThreadState {
  StackWalker walker;
  FullUnwinder unwinder;
  StackTrie trie;
  LiveShare live;
  /// From a node and a size class to the counter for blocks that differ in size from the node's first.
  IdMap sized_counters;
  /// From another thread's counter to the one in which this thread counts frees of its blocks.
  IdMap free_counters;
  std::uint32_t next_counter, counters_end;
  std::uint32_t code_generation;
  int thread_id;
};

/// Threads claim counters this many at a time.
inline constexpr std::uint32_t counter_batch = 16;
static_assert(Block::uncounted > shared::Layout::max_counters - counter_batch, "The last batch is never whole.");

/// The kernel zeroes this in a forked child, which thereby starts afresh however it was forked. That
/// takes whole pages, of up to 64 KiB.
struct alignas(64 * 1024) ProcessState {
  enum class Link : std::uint8_t { untried, attached, declined };

  /// Changes whenever threads must look again at what to record. 0 before the first allocation.
  std::atomic<std::uint32_t> stamp;
  std::atomic<Link> link;
  Scope scope = Scope::program;
  std::uint32_t id = 0;
  /// 0 to record every allocation.
  std::uint64_t sample_bytes = 0;
  /// Some live blocks are not in `blocks`, so no scan can tell what is reachable.
  bool misses_blocks = false;
  /// Only the blocks that the sampler picked are in `blocks`, and they are in `picked_blocks` too.
  bool keeps_picked_only = false;
  SharedTables tables;
  /// The thread that writes each batch of counters.
  ThreadState** batch_owners = nullptr;
  CodeMap code;
  BlockMap blocks;
  BlockFilter picked_blocks;
  alignas(64) Timeline timeline;

  alignas(64) pthread_mutex_t mutex{};
  pthread_mutex_t clock_mutex{};
  std::atomic<std::uint32_t> unloads_under_way;
  PageVector<ThreadState*> threads;
  std::size_t next_thread_to_check = 0;
};

enum class Activity : std::uint8_t {
  program,
  allocator,  ///< Within a hooked function. What that allocates in turn is the same block again.
  framework,  ///< Between two runs of a test's body. Only frees count.
  agent,
};

struct ThreadLocal {
  std::uint32_t stamp = UINT32_MAX;
  /// The same, if a hook may leave alone what `sampler` passes over.
  std::uint32_t passing_stamp = UINT32_MAX;
  Activity activity = Activity::program;
  bool counts_allocations = false;
  bool counts_frees = false;
  /// Older than the test that is running.
  bool is_outsider = false;
  bool is_resizing = false;
  /// The process that `state` belongs to.
  std::uint32_t process_id = 0;
  ThreadState* state = nullptr;
  /// The thread's latest allocation, if it is still live. Inverted, or the scan for leaks would take it for a root.
  std::uintptr_t latest_block = 0;
  Sampler sampler;
};

extern constinit ProcessState process;
// This model of thread-local storage never allocates, and works to a thread's very end.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadLocal self;

/// Sets the thread's activity for a scope, even one that an exception leaves.
class Doing {
 public:
  explicit Doing(Activity activity) : before_(self.activity) { self.activity = activity; }
  ~Doing() { self.activity = before_; }
  Doing(const Doing&) = delete;
  Doing& operator=(const Doing&) = delete;

 private:
  Activity before_;
};

inline bool is_up_to_date() { return self.stamp == process.stamp.load(std::memory_order_relaxed); }

// The functions below need the thread's activity to be `agent`.

/// Gets shared memory from the runner, once per process. False if the process is not profiled.
bool attach();

/// Brings `self` up to date, attaching if need be.
void update_self();

/// Makes every thread call `update_self` before it records again.
void outdate_threads();

}  // namespace heaplight::agent
