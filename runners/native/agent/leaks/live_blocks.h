// Every block of the heap, and which of them the program can reach. For the scanning process only.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runners/native/agent/block_map.h"
#include "runners/native/agent/leaks/memory_map.h"
#include "runners/native/agent/leaks/range.h"

namespace heaplight::agent {

struct LiveBlock {
  std::uintptr_t start : 63;
  std::uintptr_t is_reached : 1;
  Block block;

  /// A block of no bytes still has an address to point to.
  [[nodiscard]] Range range() const { return {start, start + std::max<std::uintptr_t>(block.size(), 1)}; }
};

class LiveBlocks {
 public:
  LiveBlocks(const BlockMap& map, const MemoryMap& memory);

  /// In order of address.
  [[nodiscard]] std::span<const LiveBlock> all() const { return blocks_; }

  /// Marks the blocks that the words of `root` point into, and all that those lead to.
  void reach_from(Range root);
  /// The same for glibc's data. Its allocator keeps the addresses of chunks there, and they lie within blocks:
  /// a chunk's header overlaps the block before it, and some of those addresses are stale.
  void reach_from_libc(Range root);

 private:
  void drop_nested_blocks();
  /// The last that starts at or below `address`. Null if that is outside the heap.
  LiveBlock* block_up_to(std::uintptr_t address);
  void mark(LiveBlock& block);
  [[nodiscard]] Range group_range(std::size_t group) const;
  template <class Accept>
  void mark_targets(Range range, Accept accept);
  void follow_marked();

  static constexpr std::size_t group_size = 64;

  const MemoryMap& memory_;
  ScanList<LiveBlock> blocks_;
  /// Where each group of blocks starts. A search of this stays in the cache.
  ScanList<std::uintptr_t> group_starts_;
  std::size_t latest_group_ = 0;
  Range extent_;
  ScanList<const LiveBlock*> to_follow_;
  /// Once there are none, nothing is left to learn.
  std::size_t counted_unreached_ = 0;
};

}  // namespace heaplight::agent
