#include "runners/native/agent/tracker.h"

#include <algorithm>
#include <cstdint>

#include "runners/native/agent/process_state.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {
namespace {

/// In a trie node: what is allocated here is not counted.
constexpr std::uint32_t excluded = UINT32_MAX;

std::uintptr_t inverted(const void* address) { return ~reinterpret_cast<std::uintptr_t>(address); }

ThreadState*& owner_of(std::uint32_t counter) { return process.batch_owners[(counter - 1) / counter_batch]; }

/// 0 when the table is full.
std::uint32_t new_counter(ThreadState& thread, std::uint32_t shared_node, std::uint64_t size) {
  const SharedTables& tables = process.tables;
  if (thread.next_counter == thread.counters_end) {
    const std::uint32_t first = tables.claim(tables.counters, tables.header->counters, counter_batch);
    if (first == 0) return 0;
    owner_of(first) = &thread;
    thread.next_counter = first;
    thread.counters_end = first + counter_batch;
  }
  tables.counters[thread.next_counter].size.set(size);
  tables.counters[thread.next_counter].node.set(shared_node);
  return thread.next_counter++;
}

[[gnu::noinline]] std::uint32_t counter_for_new_stack(ThreadState& thread, std::uint32_t shared_node,
                                                      std::uint64_t size) {
  if (process.scope == Scope::test && is_framework_stack(shared_node)) return excluded;
  const std::uint32_t counter = new_counter(thread, shared_node, size);
  return counter != 0 ? counter : excluded;
}

/// Makes a counter for the same stack as `original`, and files it under `key`. 0 when there is no room.
[[gnu::noinline]] std::uint32_t add_counter(ThreadState& thread, IdMap& map, std::uint64_t key, std::uint32_t original,
                                            std::uint64_t size) {
  const std::uint32_t counter = new_counter(thread, process.tables.counters[original].node.get(), size);
  if (counter != 0 && !map.insert(key, counter)) process.tables.report(shared::Gap::out_of_memory);
  return counter;
}

/// `first` is the stack's first counter. 0 when there is no room.
[[gnu::always_inline]] inline std::uint32_t counter_for_size(ThreadState& thread, std::uint32_t first,
                                                             std::uint64_t size) {
  if (process.tables.counters[first].size.get() == size) return first;
  const std::uint64_t key = std::uint64_t{first} << 8 | shared::size_class_of(size);
  const std::uint32_t found = thread.sized_counters.find(key);
  return found != 0 ? found : add_counter(thread, thread.sized_counters, key, first, size);
}

/// Saves the counter's share of the peak, if this is its first change since.
[[gnu::always_inline]] inline shared::Counter& counter_to_change(std::uint32_t id) {
  shared::Counter& counter = process.tables.counters[id];
  const std::uint32_t generation = process.tables.header->peak_generation.load(std::memory_order_relaxed);
  if (counter.peak_generation.get() != generation) {
    counter.bytes_at_peak.set(counter.allocated_bytes.get() - counter.freed_bytes.get());
    counter.peak_generation.set(generation);
  }
  return counter;
}

enum class Free : std::uint8_t { seen, unseen };

[[gnu::always_inline]] inline void add_free(const void* address, Block block, Free free) {
  if (process.keeps_picked_only) process.picked_blocks.remove(address);
  if (!is_up_to_date()) [[unlikely]] {
    update_self();
  }
  if (!self.counts_frees) return;
  ThreadState& thread = *self.state;
  std::uint32_t id = block.counter();
  if (owner_of(id) != &thread) {
    id = thread.free_counters.find(block.counter());
    if (id == 0) [[unlikely]] {
      const std::uint64_t first_size = process.tables.counters[block.counter()].size.get();
      id = add_counter(thread, thread.free_counters, block.counter(), block.counter(), first_size);
      if (id == 0) return;
    }
  }
  const std::int64_t objects = weight_of(block.size(), process.sample_bytes);
  const std::int64_t bytes = objects * static_cast<std::int64_t>(block.size());
  shared::Counter& counter = counter_to_change(id);
  counter.freed_objects.add(objects);
  counter.freed_bytes.add(bytes);
  if (free == Free::seen && inverted(address) == self.latest_block) {
    // The address may have come back through another thread, as that thread's block.
    if (id == block.counter()) counter.temporary_objects.add(objects);
    self.latest_block = 0;
  }
  thread.live.shrink(bytes, objects);
}

/// The block that had this address went back through a function that we do not hook.
[[gnu::noinline]] void add_unseen_free(const void* address, Block block) {
  if (block.is_counted()) add_free(address, block, Free::unseen);
}

Density density_around(std::uint64_t size) {
  constexpr std::uint64_t largest_small_block = 4096;
  return size <= largest_small_block && !process.keeps_picked_only ? Density::dense : Density::sparse;
}

/// The scan for leaks has to tell such a block from freed memory.
[[gnu::noinline]] void add_uncounted(const void* block, std::uint64_t size, Spacing spacing) {
  Block* const entry = process.blocks.find_or_add(block, spacing, density_around(size));
  if (entry == nullptr) {
    process.misses_blocks = true;
    return;
  }
  add_unseen_free(block, *entry);
  *entry = Block(block, Block::uncounted, size);
}

[[gnu::always_inline]] inline void add_allocation(ThreadState& thread, const void* block, std::uint64_t size,
                                                  Spacing spacing, const Registers& caller) {
  const SharedTables& tables = process.tables;
  Block* const entry = process.blocks.find_or_add(block, spacing, density_around(size));
  if (entry == nullptr) [[unlikely]] {
    tables.report(shared::Gap::out_of_memory);
    return;
  }
  // The entry is often not in the cache, and the walk hides the wait.
  __builtin_prefetch(entry, 1);

  StackTrie::Index leaf = thread.walker.walk(caller, thread.trie, process.code, tables);
  if (leaf == StackWalker::lost) [[unlikely]] {
    leaf = thread.unwinder.walk(caller.ip, thread.trie, process.code, tables);
  }
  StackTrie::Node& node = thread.trie[leaf];
  if (node.counter == 0) [[unlikely]] {
    node.counter = counter_for_new_stack(thread, node.shared_id, size);
  }
  const std::uint32_t id = node.counter == excluded ? 0 : counter_for_size(thread, node.counter, size);

  if (entry->exists()) [[unlikely]] {
    add_unseen_free(block, *entry);
  }
  *entry = Block(block, id != 0 ? id : Block::uncounted, size);
  if (id == 0) return;
  if (process.keeps_picked_only) process.picked_blocks.add(block);
  const std::int64_t objects = weight_of(size, process.sample_bytes);
  const std::int64_t bytes = objects * static_cast<std::int64_t>(size);
  shared::Counter& counter = counter_to_change(id);
  counter.allocated_objects.add(objects);
  counter.allocated_bytes.add(bytes);
  thread.live.grow(bytes, objects);
}

}  // namespace

[[gnu::noinline]] void count_allocation(const void* block, std::size_t size, Spacing spacing, std::uintptr_t ip,
                                        const std::uintptr_t* sp, const std::uintptr_t* bp) {
  const Doing doing(Activity::agent);
  if (!is_up_to_date()) [[unlikely]] {
    update_self();
  }
  shared::Header* const header = process.tables.header;
  size = std::min<std::uint64_t>(size, Block::max_size);
  if (self.counts_allocations) [[likely]] {
    self.latest_block = inverted(block);
    // The sampler sees every block, paused or not: it must not choose which to miss.
    if ((process.sample_bytes == 0 || self.sampler.picks(size, process.sample_bytes)) &&
        header->is_paused.load(std::memory_order_relaxed) == 0) [[likely]] {
      add_allocation(*self.state, block, size, spacing, {ip, sp, bp});
      return;
    }
  } else if (self.is_outsider) {
    header->outsider_objects.fetch_add(1, std::memory_order_relaxed);
  }
  if (!process.misses_blocks) add_uncounted(block, size, spacing);
}

[[gnu::noinline]] void count_free(const void* address, Block block) {
  const Doing doing(Activity::agent);
  add_free(address, block, Free::seen);
}

}  // namespace heaplight::agent
