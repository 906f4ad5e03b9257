// A stretch of addresses, and the lists that a scan keeps of such things.
#pragma once

#include <cstdint>

#include "runners/counting/agent/pages.h"

namespace heaplight::agent {

inline constexpr std::uintptr_t page_bytes = 4096;

struct Range {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool holds(std::uintptr_t address) const { return address >= start && address < end; }
  [[nodiscard]] std::uintptr_t size() const { return end - start; }
};

template <class T>
Range range_of(const T& object) {
  const auto start = reinterpret_cast<std::uintptr_t>(&object);
  return {start, start + sizeof object};
}

inline std::uintptr_t round_up(std::uintptr_t address, std::uintptr_t step) {
  return (address + step - 1) / step * step;
}

/// The program's memory is of every type.
inline std::uintptr_t word_at(std::uintptr_t address) {
  using Word [[gnu::may_alias]] = std::uintptr_t;
  return *reinterpret_cast<const Word*>(address);
}

/// Ends the scanning process, which leaves the leaks unknown and the program as it was.
[[noreturn]] void give_up_scan();

/// For the scanning process only.
template <class T>
class ScanList : public PageVector<T> {
 public:
  ScanList() = default;
  ~ScanList() { this->release(); }
  ScanList(const ScanList&) = delete;
  ScanList& operator=(const ScanList&) = delete;

  void add(const T& item) {
    if (!this->push_back(item)) give_up_scan();
  }
};

}  // namespace heaplight::agent
