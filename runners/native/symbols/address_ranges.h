// Finds what covers an address.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

namespace heaplight::runners::native {

template <class T>
class AddressRanges {
 public:
  void add(std::uint64_t start, std::uint64_t end, const T& value) {
    if (start >= end) return;
    ranges_.push_back({start, end, 0, value});
    is_sorted_ = false;
  }

  /// Calls `visit` with each value that covers `address`, the latest to start first, until it returns true.
  template <class Visit>
  void visit_at(std::uint64_t address, Visit visit) {
    sort();
    const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::start);
    for (auto range = std::reverse_iterator(after); range != ranges_.rend() && range->furthest_end > address; ++range) {
      if (address < range->end && visit(range->value)) return;
    }
  }

  /// Null if nothing covers it.
  T* find(std::uint64_t address) {
    T* found = nullptr;
    visit_at(address, [&](T& value) { return (found = &value) != nullptr; });
    return found;
  }

 private:
  struct Range {
    std::uint64_t start, end;
    std::uint64_t furthest_end;  ///< Of this range and all before it, since they may overlap.
    T value;
  };

  void sort() {
    if (is_sorted_) return;
    std::ranges::stable_sort(ranges_, {}, &Range::start);
    std::uint64_t furthest = 0;
    for (Range& range : ranges_) range.furthest_end = furthest = std::max(furthest, range.end);
    is_sorted_ = true;
  }

  std::vector<Range> ranges_;
  bool is_sorted_ = true;
};

}  // namespace heaplight::runners::native
