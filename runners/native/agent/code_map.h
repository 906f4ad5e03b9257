// What the agent knows of each return address: its shared location and how to step over its frame.
// Any thread may look one up, without a lock once it has been seen. Valid when zeroed.
#pragma once

#include <link.h>
#include <pthread.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runners/counting/agent/frame_rule.h"
#include "runners/counting/agent/id_map.h"
#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/shared_tables.h"

namespace heaplight::agent {

class CodeMap {
 public:
  CodePoint find(std::uintptr_t return_address, const SharedTables& tables) {
    if (const Index* index = index_.load(std::memory_order_acquire)) [[likely]] {
      if (const Entry* entry = index->find(return_address)) [[likely]] {
        return entry->point;
      }
    }
    return learn(return_address, tables);
  }

  /// From now on, the frame with this return address stands for a call to the user's `function`.
  void name_callee(std::uintptr_t return_address, std::uintptr_t function, const SharedTables& tables);

  /// Catches up with the loader, and forgets the addresses of libraries that are gone.
  void refresh(const SharedTables& tables);

  /// The shared id of the module that holds `address`, or 0.
  std::uint32_t module_id_at(std::uintptr_t address, const SharedTables& tables);

  /// Rises whenever addresses were forgotten.
  [[nodiscard]] std::uint32_t generation() const { return generation_.load(std::memory_order_relaxed); }

 private:
  struct Entry {
    static constexpr std::uintptr_t empty = 0;
    static constexpr std::uintptr_t forgotten = 1;

    std::atomic<std::uintptr_t> address;
    CodePoint point;
  };

  /// Open addressing. An index that is replaced stays mapped, since other threads may be reading it.
  struct Index {
    std::size_t mask;
    std::size_t used;
    Entry* entries;

    [[nodiscard]] Entry* find(std::uintptr_t address) const {
      for (std::size_t slot = spread(address);; ++slot) {
        Entry& entry = entries[slot & mask];
        const std::uintptr_t found = entry.address.load(std::memory_order_acquire);
        if (found == address) return &entry;
        if (found == Entry::empty) return nullptr;
      }
    }
    void insert(std::uintptr_t address, CodePoint point);
  };

  struct Module {
    std::uintptr_t start, end;
    const std::uint8_t* eh_frame_header;
    std::uint64_t identity;
    std::uint32_t shared_id;
    bool is_loaded, is_listed;

    [[nodiscard]] bool holds(std::uintptr_t address) const { return address >= start && address < end; }
  };

  CodePoint learn(std::uintptr_t return_address, const SharedTables& tables);
  /// Null if it is in none.
  [[nodiscard]] const Module* module_at(std::uintptr_t address) const;
  Index* index_with_room();
  /// Makes sure that `module_at` is right for `address`.
  void find_module(std::uintptr_t address, const SharedTables& tables);
  /// Null if there is no memory for it.
  Module* list_module(const dl_phdr_info& info, const SharedTables& tables);
  void forget(Module& module);

  std::atomic<Index*> index_;
  std::atomic<std::uint32_t> generation_;
  pthread_mutex_t mutex_{};
  PageVector<Module> modules_;
  std::uint64_t loader_changes_ = 0;
};

}  // namespace heaplight::agent
