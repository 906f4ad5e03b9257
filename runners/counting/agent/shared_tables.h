// The agent's side of the shared memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "runners/counting/agent/shared_memory.h"

namespace heaplight::agent {

struct SharedTables : shared::Layout {
  void report(shared::Gap gap) const { header->gaps.fetch_or(static_cast<std::uint32_t>(gap)); }

  /// The first of `count` new entries, or 0 when the table is full.
  template <class T>
  std::uint32_t claim(const shared::Table<T>& table, std::atomic<std::uint32_t>& last, std::uint32_t count = 1) const {
    if (last.load(std::memory_order_relaxed) < table.capacity) {
      const std::uint32_t first = last.fetch_add(count, std::memory_order_relaxed) + 1;
      if (first + count <= table.capacity) return first;
    }
    report(shared::Gap::tables_full);
    return 0;
  }

  /// 0 when the table is full.
  template <class T>
  std::uint32_t append(const shared::Table<T>& table, std::atomic<std::uint32_t>& last, const T& entry) const {
    const std::uint32_t id = claim(table, last);
    if (id != 0) table[id] = entry;
    return id;
  }
};

}  // namespace heaplight::agent
