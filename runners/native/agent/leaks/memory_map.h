// What is mapped in the process, and how to read it without harm. For the scanning process only.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <cstdint>

#include "runners/native/agent/leaks/range.h"

namespace heaplight::agent {

struct Mapping {
  enum class Kind : std::uint8_t { anonymous, file, main_heap, main_stack, agent };

  Range range;
  Kind kind = Kind::anonymous;
  /// It is readable, and the program has written to it.
  bool may_hold_pointers = false;
  bool is_partly_swapped = false;
};

class MemoryMap {
 public:
  /// Also makes this process survive the faults of `read`.
  MemoryMap();

  /// In order of address.
  [[nodiscard]] const ScanList<Mapping>& mappings() const { return mappings_; }
  /// Null if there is none.
  [[nodiscard]] const Mapping* mapping_at(std::uintptr_t address) const;

  /// Calls `visit` with the parts of `range` that were ever touched, which may be few of a huge reservation.
  template <class Visit>
  void for_each_touched(Range range, Visit visit) const {
    constexpr std::uintptr_t least_worth_asking = 16 * page_bytes;
    if (range.size() < least_worth_asking || is_partly_swapped(range)) return visit(range);
    std::array<unsigned char, 4096> is_resident;
    for (std::uintptr_t first = range.start / page_bytes * page_bytes; first < range.end;) {
      const std::size_t count = std::min(is_resident.size(), round_up(range.end - first, page_bytes) / page_bytes);
      if (mincore(reinterpret_cast<void*>(first), count * page_bytes, is_resident.data()) != 0) is_resident.fill(1);
      for (std::size_t page = 0; page < count; ++page) {
        if (is_resident[page] % 2 == 0) continue;
        const std::uintptr_t start = first + page * page_bytes;
        while (page < count && is_resident[page] % 2 != 0) ++page;
        visit(Range{std::max(start, range.start), std::min(first + page * page_bytes, range.end)});
      }
      first += count * page_bytes;
    }
  }

  /// Like `for_each_touched`, for the program's memory. If `visit` meets a page that cannot be read, it is called
  /// again with what lies beyond, so it must read upward and have nothing to destroy.
  template <class Visit>
  void read(Range range, Visit visit) const {
    for_each_touched(range, [&](Range part) {
      while (part.start < part.end && !try_to_read(part, visit)) {
        part.start = round_up(std::max(part.start, fault_address) + 1, page_bytes);
      }
    });
  }

 private:
  template <class Visit>
  [[gnu::noinline]] static bool try_to_read(Range range, Visit& visit) {
    if (sigsetjmp(recovery, 0) != 0) return false;
    is_reading = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    visit(range);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    is_reading = false;
    return true;
  }

  [[nodiscard]] bool is_partly_swapped(Range range) const;
  static void survive_faults();

  static inline sigjmp_buf recovery;
  static inline bool is_reading;
  static inline std::uintptr_t fault_address;
  ScanList<Mapping> mappings_;
};

}  // namespace heaplight::agent
