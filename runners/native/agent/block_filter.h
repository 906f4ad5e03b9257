// Tells of most addresses that no counted block has them, from a table that stays in the cache. That spares a sampled
// program nearly every look at the shadow memory. Any thread may use it. Valid when zeroed.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace heaplight::agent {

class BlockFilter {
 public:
  [[nodiscard]] bool may_hold(const void* block) const { return counts_[index_of(block)].load(relaxed) != 0; }
  void add(const void* block) { counts_[index_of(block)].fetch_add(1, relaxed); }
  void remove(const void* block) { counts_[index_of(block)].fetch_sub(1, relaxed); }

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;
  static constexpr std::size_t size = 16'384;

  /// Neighbours share an entry, since they tend to be freed together.
  static std::size_t index_of(const void* block) { return reinterpret_cast<std::uintptr_t>(block) / 1024 % size; }

  std::array<std::atomic<std::uint32_t>, size> counts_;
};

}  // namespace heaplight::agent
