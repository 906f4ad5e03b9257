// What the agent keeps for a thread that allocates.
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runners/counting/agent/id_map.h"
#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/sampler.h"
#include "runners/counting/agent/stack_trie.h"
#include "runners/counting/agent/stack_walker.h"
#include "runners/dotnet/agent/code_map.h"
#include "runners/dotnet/agent/tables.h"

namespace heaplight::agent::dotnet {

/// An object that was counted, and has not been collected.
struct LiveObject {
  std::uintptr_t address;
  std::uint64_t counter : 24;
  std::uint64_t size : 40;
};
static_assert(shared::Layout::max_counters <= 1U << 24);

/// Belongs to one thread, and after its death to another. During a collection it is the collector's.
struct ThreadState {
  explicit ThreadState(CodeMap& map) : code(map) {}

  StackWalker walker{};
  StackTrie trie;
  CodeCache code;
  /// By depth, the latest return address in the runtime that had a plain frame pointer.
  std::array<std::uintptr_t, 12> runtime_frames{};
  Sampler sampler{};
  /// From the runtime's id to the shared one.
  IdMap types;
  /// From a shared node, a type and a size class.
  IdMap counters;
  /// How much had been unloaded when the caches above were last emptied.
  std::uint32_t unloads = 0;
  /// The page of the latest object that was in the collector's heap.
  std::uintptr_t heap_page = 0;
  std::vector<std::uintptr_t> snapshot;

  /// Since the latest collection.
  PageVector<LiveObject> new_objects;
  /// What it has yet to add to the process's live bytes and objects, so that threads do not fight over those.
  managed::Amount unpublished;
  std::int64_t unpublished_changes = 0;
  std::int64_t changes_allowed = 0;

  std::atomic<bool> is_taken = false;
};

/// Any thread may call it.
class ThreadStates {
 public:
  ThreadStates(const Tables& tables, CodeMap& code);

  /// The calling thread's, until it ends. Null if there is no room.
  ThreadState* own() { return own_state != nullptr ? own_state : adopt(); }

  /// Only for the collector, since no thread allocates while that runs.
  [[nodiscard]] const std::vector<std::unique_ptr<ThreadState>>& all() const { return states_; }

 private:
  ThreadState* adopt();

  static constinit thread_local ThreadState* own_state;

  const Tables& tables_;
  CodeMap& code_;
  pthread_key_t owner_{};
  std::mutex mutex_;
  std::vector<std::unique_ptr<ThreadState>> states_;
};

}  // namespace heaplight::agent::dotnet
