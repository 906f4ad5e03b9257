#include "runners/native/agent/tracker.h"

#include <algorithm>
#include <cstdint>

#include "runners/native/agent/process_state.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {
namespace {

/// In a trie node: what is allocated here is not counted.
constexpr std::uint32_t excluded = UINT32_MAX;

ThreadState*& owner_of(std::uint32_t counter) { return process.batch_owners[(counter - 1) / counter_batch]; }

/// 0 when the table is full.
std::uint32_t new_counter(ThreadState& thread, std::uint32_t shared_node) {
  const SharedTables& tables = process.tables;
  if (thread.next_counter == thread.counters_end) {
    const std::uint32_t first = tables.claim(tables.counters, tables.header->counters, counter_batch);
    if (first == 0) return 0;
    owner_of(first) = &thread;
    thread.next_counter = first;
    thread.counters_end = first + counter_batch;
  }
  tables.counters[thread.next_counter].node.set(shared_node);
  return thread.next_counter++;
}

[[gnu::noinline]] std::uint32_t counter_for_new_stack(ThreadState& thread, std::uint32_t shared_node) {
  if (process.scope == Scope::test && is_framework_stack(shared_node)) return excluded;
  const std::uint32_t counter = new_counter(thread, shared_node);
  return counter != 0 ? counter : excluded;
}

[[gnu::noinline]] std::uint32_t new_free_counter(ThreadState& thread, std::uint32_t foreign) {
  const std::uint32_t counter = new_counter(thread, process.tables.counters[foreign].node.get());
  if (counter != 0 && !thread.free_counters.insert(foreign, counter)) process.tables.report(shared::Gap::out_of_memory);
  return counter;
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

[[gnu::always_inline]] inline void add_free(const void* address, Block block) {
  if (!is_up_to_date()) [[unlikely]] {
    update_self();
  }
  if (!self.counts_frees) return;
  ThreadState& thread = *self.state;
  std::uint32_t id = block.counter;
  if (owner_of(id) != &thread) {
    id = thread.free_counters.find(block.counter);
    if (id == 0) id = new_free_counter(thread, block.counter);
    if (id == 0) return;
  }
  const auto size = static_cast<std::int64_t>(block.size);
  shared::Counter& counter = counter_to_change(id);
  counter.freed_objects.add(1);
  counter.freed_bytes.add(size);
  if (address == thread.latest_block) {
    // The address may have come back through another thread, as that thread's block.
    if (id == block.counter) counter.temporary_objects.add(1);
    thread.latest_block = nullptr;
  }
  thread.live.shrink(size, process.live, *process.tables.header);
}

/// The block that had this address went back through a function that we do not hook.
[[gnu::noinline]] void add_unseen_free(Block block) { add_free(&block, block); }

}  // namespace

void count_allocation(const void* block, std::size_t size, Spacing spacing, const Registers& caller) {
  const Doing doing(Activity::agent);
  if (!is_up_to_date()) [[unlikely]] {
    update_self();
  }
  const SharedTables& tables = process.tables;
  if (!self.counts_allocations) {
    if (self.is_outsider) tables.header->outsider_objects.fetch_add(1, std::memory_order_relaxed);
    return;
  }
  Block* const entry = process.blocks.find_or_add(block, spacing);
  if (entry == nullptr) [[unlikely]] {
    tables.report(shared::Gap::out_of_memory);
    return;
  }
  // The entry is often not in the cache, and the walk hides the wait.
  __builtin_prefetch(entry, 1);

  ThreadState& thread = *self.state;
  StackTrie::Node& node = thread.trie[thread.walker.walk(caller, thread.trie, process.code, tables)];
  if (node.counter == 0) [[unlikely]] {
    node.counter = counter_for_new_stack(thread, node.shared_id);
  }
  if (node.counter == excluded) return;

  if (entry->counter != 0) [[unlikely]] {
    add_unseen_free(*entry);
  }
  const std::uint64_t bytes = std::min<std::uint64_t>(size, Block::max_size);
  *entry = {node.counter, bytes};
  shared::Counter& counter = counter_to_change(node.counter);
  counter.allocated_objects.add(1);
  counter.allocated_bytes.add(static_cast<std::int64_t>(bytes));
  thread.latest_block = block;
  thread.live.grow(static_cast<std::int64_t>(bytes), process.live, *tables.header);
}

void count_free(const void* block, Spacing spacing) {
  Block* const entry = process.blocks.find(block, spacing);
  if (entry == nullptr || entry->counter == 0 || self.activity == Activity::agent) return;
  const Doing doing(Activity::agent);
  const Block freed = *entry;
  *entry = {};
  add_free(block, freed);
}

DetachedBlock::DetachedBlock(const void* block, Spacing spacing)
    : address_(block), entry_(self.activity == Activity::agent ? nullptr : process.blocks.find(block, spacing)) {
  if (entry_ == nullptr || entry_->counter == 0) return;
  block_ = *entry_;
  *entry_ = {};
}

void DetachedBlock::count_free() const {
  if (block_.counter == 0) return;
  const Doing doing(Activity::agent);
  add_free(address_, block_);
}

void DetachedBlock::put_back() const {
  if (block_.counter != 0) *entry_ = block_;
}

}  // namespace heaplight::agent
