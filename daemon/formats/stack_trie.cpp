#include "daemon/formats/stack_trie.h"

#include <bit>
#include <utility>

namespace heaplight::formats {

std::uint32_t StackTrie::add(std::span<const std::uint32_t> outermost_first) {
  make_room(outermost_first.size());
  // A node's slot follows from its whole path and not from its parent's id, so all the slots of a stack can be
  // fetched from memory at once instead of one after the other.
  const std::size_t mask = slots_.size() - 1;
  hashes_.clear();
  std::uint64_t path = 1;
  for (const std::uint32_t step : outermost_first) {
    path = (std::rotl(path, 29) + step) * 0x9E3779B97F4A7C15;
    hashes_.push_back(path >> 32);
    __builtin_prefetch(&slots_[hashes_.back() & mask]);
  }
  for (const std::uint32_t hash : hashes_) __builtin_prefetch(&nodes_[slots_[hash & mask].node]);

  std::uint32_t node = 0;
  for (std::size_t depth = 0; depth < outermost_first.size(); ++depth) {
    const Node wanted{node, outermost_first[depth]};
    const std::uint32_t hash = hashes_[depth];
    for (std::size_t slot = probe(hash, hash);; slot = probe(slot + 1, hash)) {
      if (slots_[slot].node == 0) {
        slots_[slot] = {hash, static_cast<std::uint32_t>(nodes_.size())};
        nodes_.push_back(wanted);
      }
      node = slots_[slot].node;
      if (nodes_[node].parent == wanted.parent && nodes_[node].step == wanted.step) break;
    }
  }
  return node;
}

std::size_t StackTrie::probe(std::size_t slot, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  while (slots_[slot & mask].node != 0 && slots_[slot & mask].hash != hash) ++slot;
  return slot & mask;
}

void StackTrie::make_room(std::size_t new_nodes) {
  const std::size_t size = 2 * (nodes_.size() + new_nodes);
  if (slots_.size() >= size) return;
  for (const Slot& moved : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(size)))) {
    if (moved.node == 0) continue;
    std::size_t slot = probe(moved.hash, moved.hash);
    while (slots_[slot].node != 0) slot = probe(slot + 1, moved.hash);
    slots_[slot] = moved;
  }
}

}  // namespace heaplight::formats
