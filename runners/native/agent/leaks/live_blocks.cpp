#include "runners/native/agent/leaks/live_blocks.h"

#include <algorithm>

namespace heaplight::agent {
namespace {

std::uintptr_t start_of(const LiveBlock& block) { return block.start; }

/// `new T[0]` gives the address just past the count of elements, which is all that its block holds.
bool is_empty_array(std::uintptr_t pointer, const LiveBlock& block) {
  return block.block.size() == sizeof(std::size_t) && pointer == block.range().end && word_at(block.start) == 0;
}

constexpr auto any_pointer = [](std::uintptr_t, const LiveBlock&) { return true; };

}  // namespace

LiveBlocks::LiveBlocks(const BlockMap& map, const MemoryMap& memory) : memory_(memory) {
  map.for_each(
      [&]<class Entries>(const Entries& entries, auto visit) {
        const Range whole = range_of(entries);
        constexpr std::size_t entry_bytes = sizeof(typename Entries::value_type);
        memory.for_each_touched(whole, [&](Range part) {
          const std::size_t end = (part.end - whole.start) / entry_bytes;
          for (std::size_t index = (part.start - whole.start) / entry_bytes; index < end; ++index) visit(index);
        });
      },
      [&](std::uintptr_t address, Block block) { blocks_.add({address, 0, block}); });
  if (!std::ranges::is_sorted(blocks_, {}, start_of)) std::ranges::sort(blocks_, {}, start_of);
  drop_nested_blocks();
  if (blocks_.size() == 0) return;
  extent_ = {all().front().start, all().back().range().end + 1};
  for (std::size_t index = 0; index < blocks_.size(); index += group_size) group_starts_.add(blocks_[index].start);
  counted_unreached_ = std::ranges::count_if(blocks_, [](const LiveBlock& each) { return each.block.is_counted(); });
}

/// A library's `operator new` can hand out parts of a block that it has from `malloc`. They go with that block.
void LiveBlocks::drop_nested_blocks() {
  std::size_t kept = 0;
  for (const LiveBlock& each : blocks_) {
    if (kept == 0 || each.range().end > blocks_[kept - 1].range().end) blocks_[kept++] = each;
  }
  blocks_.resize(kept);
}

LiveBlock* LiveBlocks::block_up_to(std::uintptr_t address) {
  if (!extent_.holds(address)) return nullptr;
  // Pointers that are close together mostly lead to blocks that are.
  if (!group_range(latest_group_).holds(address)) {
    latest_group_ = std::ranges::upper_bound(group_starts_, address) - group_starts_.begin() - 1;
  }
  const Range group = group_range(latest_group_);
  LiveBlock* const first = &blocks_[latest_group_ * group_size];
  LiveBlock* const last = std::min(first + group_size, blocks_.end());
  // Neighbours tend to be of one size, and then a guess spares most of a search's cache misses.
  LiveBlock* const found = first + (address - group.start) * (last - first) / group.size();
  if (found->range().holds(address)) return found;
  return std::ranges::upper_bound(first, last, address, {}, start_of) - 1;
}

Range LiveBlocks::group_range(std::size_t group) const {
  return {group_starts_[group], group + 1 < group_starts_.size() ? group_starts_[group + 1] : extent_.end};
}

void LiveBlocks::mark(LiveBlock& block) {
  if (block.is_reached != 0) return;
  block.is_reached = 1;
  if (block.block.is_counted()) --counted_unreached_;
  to_follow_.add(&block);
}

template <class Accept>
void LiveBlocks::mark_targets(Range range, Accept accept) {
  constexpr std::uintptr_t word_bytes = sizeof(void*);
  if (counted_unreached_ == 0) return;
  memory_.read(range, [&](Range part) {
    for (std::uintptr_t word = round_up(part.start, word_bytes); word + word_bytes <= part.end; word += word_bytes) {
      const std::uintptr_t pointer = word_at(word);
      LiveBlock* target = block_up_to(pointer);
      if (target == nullptr) continue;
      if (target->range().holds(pointer) && accept(pointer, *target)) mark(*target);
      if (pointer == target->start && target != blocks_.begin()) --target;
      if (is_empty_array(pointer, *target)) mark(*target);
    }
  });
}

void LiveBlocks::follow_marked() {
  while (to_follow_.size() != 0) {
    const LiveBlock* const block = to_follow_[to_follow_.size() - 1];
    to_follow_.resize(to_follow_.size() - 1);
    mark_targets(block->range(), any_pointer);
  }
}

void LiveBlocks::reach_from(Range root) {
  mark_targets(root, any_pointer);
  follow_marked();
}

void LiveBlocks::reach_from_libc(Range root) {
  mark_targets(root, [](std::uintptr_t pointer, const LiveBlock& target) {
    constexpr std::uintptr_t chunk_alignment = 16;
    return pointer == target.start || pointer % chunk_alignment != 0;
  });
  follow_marked();
}

}  // namespace heaplight::agent
