// What one collection did to the addresses of objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "runners/dotnet/agent/runtime.h"

namespace heaplight::agent::dotnet {

/// Gives each address of some ranges a value. It is fastest when asked in ascending order.
class RangeMap {
 public:
  struct Range {
    std::uintptr_t start, end, value;
  };

  void add(Range range) { ranges_.push_back(range); }
  void clear() { ranges_.clear(); }
  /// Call between `add` and `find`.
  void sort();

  /// Null if it is in none.
  const Range* find(std::uintptr_t address) {
    if (address < latest_.start || address >= latest_.end) [[unlikely]] {
      search(address);
    }
    return found_;
  }

 private:
  void search(std::uintptr_t address);

  std::vector<Range> ranges_;
  /// The range or the gap that the latest address was in.
  Range latest_{};
  const Range* found_ = nullptr;
};

class Survivors {
 public:
  /// `generation` is the oldest that the collection looks at.
  void begin(std::uint32_t generation, std::span<const GenerationRange> heap);
  /// A server's collector calls this from several threads.
  void add(std::span<const std::uintptr_t> from, const std::uintptr_t* to, const std::size_t* sizes);
  void end(std::span<const GenerationRange> heap);

  // These are for after `end`.

  /// 0 if the object was collected.
  std::uintptr_t new_address(std::uintptr_t address) {
    if (spared_.find(address) != nullptr) return address;
    const RangeMap::Range* const range = moves_.find(address);
    return range != nullptr ? address - range->start + range->value : 0;
  }

  /// The large and the pinned heap count as the oldest.
  std::uint32_t generation_at(std::uintptr_t new_address);

 private:
  std::mutex mutex_;
  RangeMap spared_, moves_, generations_;
};

}  // namespace heaplight::agent::dotnet
