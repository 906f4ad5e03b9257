// Finds the trie node of one thread's current stack. Valid when zeroed.
//
// Successive allocations share most of their stack, so the walker keeps the previous one, with every
// word of memory that its walk depended on. On reaching a frame that was there before, it compares
// those words instead of walking on. Equal depth alone would not do: two callers can reach it.
//
// A loop usually takes turns among a few short stacks, so the walker keeps some of those whole as well.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runners/native/agent/code_map.h"
#include "runners/native/agent/pages.h"
#include "runners/native/agent/stack_trie.h"

namespace heaplight::agent {

/// A frame's registers at the moment its call returns.
struct Registers {
  std::uintptr_t ip;
  const std::uintptr_t* sp;
  const std::uintptr_t* bp;
};

/// Those of the enclosing function's caller. Using this gives the function a frame pointer.
#define HEAPLIGHT_CALLER()                                                                           \
  (::heaplight::agent::Registers{reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),      \
                                 static_cast<const std::uintptr_t*>(__builtin_frame_address(0)) + 2, \
                                 *static_cast<const std::uintptr_t* const*>(__builtin_frame_address(0))})

class StackWalker {
 public:
  StackTrie::Index walk(const Registers& registers, StackTrie& trie, CodeMap& code, const SharedTables& tables);

  /// Call when the trie or the meaning of an address has changed.
  void forget() {
    known_.resize(0);
    ++generation_;
  }

 private:
  struct Witness {
    const std::uintptr_t* slot;
    std::uintptr_t value;
  };

  struct KnownFrame {
    Registers registers;
    StackTrie::Index node;
    /// The walk from this frame to the root read this many of `witnesses_`.
    std::uint32_t witness_count : 31;
    /// That walk also used this frame's frame pointer. Otherwise the register may hold anything.
    std::uint32_t needs_bp : 1;
  };

  struct alignas(64) ShortStack {
    KnownFrame leaf;
    std::uint64_t generation;
    std::array<Witness, 21> witnesses;
  };

  /// Where a frame keeps its caller's registers. Null for one that is not in memory.
  struct Slots {
    const std::uintptr_t* ip;
    const std::uintptr_t* sp;
    const std::uintptr_t* bp;
  };

  struct NewFrame {
    Registers registers;
    Slots slots;
    std::uint32_t location;
    bool uses_bp;
  };

  static bool is_at(const KnownFrame& frame, const Registers& registers);
  static const Witness* last_changed(const Witness* first, std::size_t count);
  StackTrie::Index walk_to_known_frame(Registers registers, StackTrie& trie, CodeMap& code, const SharedTables& tables);
  static bool step(FrameRule rule, NewFrame& frame, Registers& registers);
  bool meets_known_frame(const Registers& registers, std::size_t& candidates) const;
  StackTrie::Index descend(std::size_t kept, std::size_t added, StackTrie& trie, const SharedTables& tables);
  StackTrie::Index walk_with_unwinder(std::uintptr_t leaf, StackTrie& trie, CodeMap& code, const SharedTables& tables);

  PageVector<KnownFrame> known_;   // Root first.
  PageVector<Witness> witnesses_;  // Root first.
  PageVector<NewFrame> new_;       // Leaf first.
  std::uint64_t generation_;
  /// By a hash of the leaf's registers.
  std::array<ShortStack, 128> short_stacks_;
};

}  // namespace heaplight::agent
