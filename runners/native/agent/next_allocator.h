// The C allocator that the program would use without us: glibc's, or one loaded after the agent.
#pragma once

#include <cstddef>

#include "runners/native/agent/block_map.h"

namespace heaplight::agent {

struct NextAllocator {
  void* (*malloc)(std::size_t);
  void* (*calloc)(std::size_t, std::size_t);
  void* (*realloc)(void*, std::size_t);
  void (*free)(void*) noexcept;
  int (*posix_memalign)(void**, std::size_t, std::size_t);
  void* (*aligned_alloc)(std::size_t, std::size_t);
  void* (*memalign)(std::size_t, std::size_t);
  void* (*valloc)(std::size_t);
  void* (*pvalloc)(std::size_t);
  Spacing spacing;
};

/// Always callable: each function starts as one that looks up the real ones.
extern constinit NextAllocator next;

void find_next_allocator();

/// `dlsym` can allocate while we look for the allocator. Those blocks come from a static pool.
bool is_early_block(const void* block);
std::size_t early_block_size(const void* block);

/// The base address of the module that holds `address`, or null.
const void* module_of(const void* address);

}  // namespace heaplight::agent
