// Stores each prefix of a set of stacks once. It does not know what a stack's steps stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heaplight::formats {

class StackTrie {
 public:
  /// Node 0 is the empty stack, and every other node comes after its parent.
  struct Node {
    std::uint32_t parent = 0;
    std::uint32_t step = 0;
  };

  /// With its share of the index, which is up to three quarters empty.
  static constexpr std::size_t most_bytes_per_node = 48;

  /// Returns the node of the whole stack.
  std::uint32_t add(std::span<const std::uint32_t> outermost_first);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// Frees what only `add` needs. It must not be called afterwards.
  void finish() { slots_ = std::vector<Slot>(); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t node = 0;  ///< 0 when the slot is free.
  };

  void make_room(std::size_t new_nodes);
  /// The first slot from `slot` on that is free or has this hash.
  [[nodiscard]] std::size_t probe(std::size_t slot, std::uint32_t hash) const;

  std::vector<Node> nodes_{1};
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> hashes_;
};

}  // namespace heaplight::formats
