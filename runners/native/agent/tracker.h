// Counts allocations and frees. The hooks call this on every thread; it takes no lock for a stack
// that the thread has seen before.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "runners/native/agent/block_map.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {

/// Call before allocating. True for most blocks of a sampled program, and then there is no more to do.
[[gnu::always_inline]] inline bool passes_over(std::size_t size) {
  if (self.passing_stamp != process.stamp.load(std::memory_order_relaxed) || self.activity != Activity::program ||
      !self.sampler.passes_over(size)) {
    return false;
  }
  self.latest_block = 0;
  return true;
}

/// Likewise, before freeing.
[[gnu::always_inline]] inline bool was_passed_over(const void* block) {
  return process.keeps_picked_only && !process.picked_blocks.may_hold(block);
}

/// Call after the allocator has returned `block`, which is not null. The last three are the caller's Registers, which
/// would be passed in memory.
void count_allocation(const void* block, std::size_t size, Spacing spacing, std::uintptr_t ip, const std::uintptr_t* sp,
                      const std::uintptr_t* bp);

void count_free(const void* address, Block block);

/// A block on its way back to the allocator. Make this first: another thread may be handed the address at once.
class DetachedBlock {
 public:
  [[gnu::always_inline]] DetachedBlock(const void* block, Spacing spacing)
      : address_(block), entry_(self.activity == Activity::agent ? nullptr : process.blocks.find(block, spacing)) {
    if (entry_ != nullptr && entry_->exists()) block_ = std::exchange(*entry_, {});
  }

  /// Call after the allocator has it. The entry is often not in the cache, and the allocator's work hides the wait.
  [[gnu::always_inline]] void count_free() const {
    if (block_.is_counted()) agent::count_free(address_, block_);
  }

  /// For a `realloc` that has failed.
  void put_back() const {
    if (block_.exists()) *entry_ = block_;
  }

 private:
  const void* address_;
  Block* entry_;
  Block block_;
};

}  // namespace heaplight::agent
