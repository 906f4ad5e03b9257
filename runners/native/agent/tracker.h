// Counts allocations and frees. The hooks call this on every thread; it takes no lock for a stack
// that the thread has seen before.
#pragma once

#include <cstddef>

#include "runners/counting/agent/stack_walker.h"
#include "runners/native/agent/block_map.h"

namespace heaplight::agent {

/// Call after the allocator has returned `block`, which is not null.
void count_allocation(const void* block, std::size_t size, Spacing spacing, const Registers& caller);

/// Call before the allocator gets `block` back: another thread may be handed its address at once.
void count_free(const void* block, Spacing spacing);

/// The two halves of `count_free`, for a `realloc`, which may yet fail and leave the block live.
class DetachedBlock {
 public:
  DetachedBlock(const void* block, Spacing spacing);

  void count_free() const;
  void put_back() const;

 private:
  const void* address_;
  Block* entry_;
  Block block_{};
};

}  // namespace heaplight::agent
