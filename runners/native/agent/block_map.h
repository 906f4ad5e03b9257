// From a live block's address to its counter and size, in shadow memory beside the heap.
// A block has one owner at a time, so its entry needs no lock. Valid when zeroed.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runners/counting/agent/pages.h"

namespace heaplight::agent {

/// How close together an allocator may put two blocks.
enum class Spacing : std::uint8_t {
  any,
  glibc,  ///< At least 32 bytes, which makes the shadow a quarter the size.
};

/// Whether a block is likely to have many neighbours in the map.
enum class Density : std::uint8_t { sparse, dense };

/// One word, and not bit fields: a compiler stores those piece by piece, and the next load then stalls.
class Block {
 public:
  static constexpr std::uint64_t max_size = (std::uint64_t{1} << 40) - 1;
  /// For `counter`: the block is not in the profile, but may hold the only pointer to one that is.
  static constexpr std::uint32_t uncounted = (1U << 23) - 1;

  Block() = default;
  Block(const void* address, std::uint32_t counter, std::uint64_t size)
      : word_(size << 24 | (reinterpret_cast<std::uintptr_t>(address) >> 4 & 1) << 23 | counter) {}

  [[nodiscard]] bool exists() const { return word_ != 0; }
  [[nodiscard]] bool is_counted() const { return counter() - 1 < uncounted - 1; }
  [[nodiscard]] std::uint32_t counter() const { return word_ & uncounted; }
  /// The bit of the address that glibc's spacing leaves out of the key.
  [[nodiscard]] std::uint64_t address_bit_4() const { return word_ >> 23 & 1; }
  [[nodiscard]] std::uint64_t size() const { return word_ >> 24; }

 private:
  std::uint64_t word_ = 0;
};

class BlockMap {
 public:
  /// Null if nothing near `address` was ever recorded.
  [[nodiscard]] Block* find(const void* address, Spacing spacing) const {
    const Key key(address, spacing);
    const Branch* const branch = branches_[key.branch].load(std::memory_order_acquire);
    if (branch == nullptr) return nullptr;
    Leaf* const leaf = (*branch)[key.leaf].load(std::memory_order_acquire);
    return leaf == nullptr ? nullptr : &(*leaf)[key.block];
  }

  /// Null only when there is no memory.
  Block* find_or_add(const void* address, Spacing spacing, Density density) {
    Block* const block = find(address, spacing);
    return block != nullptr ? block : add(address, spacing, density);
  }

  /// Calls `visit(address, block)` for every block. No other thread may run. The arrays are sparse, so
  /// `for_each_index(array, function)` chooses which of their entries to look at.
  template <class ForEachIndex, class Visit>
  void for_each(ForEachIndex for_each_index, Visit visit) const {
    for_each_index(branches_, [&](std::uint64_t branch_index) {
      const Branch* const branch = branches_[branch_index];
      if (branch == nullptr) return;
      for_each_index(*branch, [&](std::uint64_t leaf_index) {
        const Leaf* const leaf = (*branch)[leaf_index];
        if (leaf == nullptr) return;
        const std::uint64_t first_key = (branch_index << leaf_bits | leaf_index) << block_bits;
        for_each_index(*leaf, [&](std::uint64_t index) {
          if (const Block block = (*leaf)[index]; block.exists()) visit(address_of(first_key | index, block), block);
        });
      });
    });
  }

 private:
  static constexpr unsigned address_bits = 48;
  static constexpr std::uint64_t limit = std::uint64_t{1} << address_bits;
  static constexpr unsigned block_bits = 18;
  static constexpr unsigned leaf_bits = 17;
  static constexpr unsigned branch_bits = address_bits + 1 - block_bits - leaf_bits;

  using Leaf = std::array<Block, 1U << block_bits>;
  using Branch = std::array<std::atomic<Leaf*>, 1U << leaf_bits>;

  struct Key {
    Key(const void* address, Spacing spacing) {
      const std::uint64_t bits = reinterpret_cast<std::uintptr_t>(address) % limit;
      // The low bits go on top, so that aligned blocks have neighbouring entries and odd ones still have their own.
      const std::uint64_t key = spacing == Spacing::glibc ? bits >> 5 : limit | bits % 8 * (limit / 8) | bits / 8;
      block = key % (1U << block_bits);
      leaf = (key >> block_bits) % (1U << leaf_bits);
      branch = key >> (block_bits + leaf_bits);
    }

    std::size_t branch, leaf, block;
  };

  static std::uintptr_t address_of(std::uint64_t key, Block block) {
    if (key < limit) return key << 5 | block.address_bit_4() << 4;
    return key % (limit / 8) * 8 + key % limit / (limit / 8);
  }

  template <class T>
  static T* get_or_map(std::atomic<T*>& link) {
    T* present = link.load(std::memory_order_acquire);
    if (present != nullptr) return present;
    T* const fresh = map_pages<T>(1);
    if (fresh == nullptr || link.compare_exchange_strong(present, fresh)) return fresh;
    unmap_pages(fresh, 1);
    return present;
  }

  [[gnu::noinline]] Block* add(const void* address, Spacing spacing, Density density) {
    const Key key(address, spacing);
    Branch* const branch = get_or_map(branches_[key.branch]);
    Leaf* const leaf = branch == nullptr ? nullptr : get_or_map((*branch)[key.leaf]);
    if (leaf == nullptr) return nullptr;
    // A heap that has grown through one leaf will fill the next. Its blocks are freed in any order, and then much of
    // the cost of finding an entry is in translating its address.
    Leaf* const below = key.leaf == 0 ? nullptr : (*branch)[key.leaf - 1].load();
    if (density == Density::dense && below != nullptr) {
      use_huge_pages(leaf, sizeof(Leaf));
      use_huge_pages(below, sizeof(Leaf));
    }
    return &(*leaf)[key.block];
  }

  std::array<std::atomic<Branch*>, 1U << branch_bits> branches_;
};

}  // namespace heaplight::agent
