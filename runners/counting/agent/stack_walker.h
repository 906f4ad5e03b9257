// Finds the trie node of one thread's current stack. Valid when zeroed.
//
// Successive allocations share most of their stack, so the walker keeps the previous one, with every
// word of memory that its walk depended on. On reaching a frame that was there before, it compares
// those words instead of walking on. Equal depth alone would not do: two callers can reach it.
//
// A loop usually takes turns among a few stacks, so the walker keeps the words of some earlier ones as well.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "runners/counting/agent/frame_rule.h"
#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/stack_trie.h"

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

/// No code is in the first page, and a code map may use such numbers as marks.
inline constexpr std::uintptr_t lowest_code_address = 4096;

class StackWalker {
 public:
  /// The stack has a frame that fits no rule.
  static constexpr StackTrie::Index lost = UINT32_MAX;

  /// `code.find(return_address, tables)` gives a CodePoint.
  template <class CodeMap>
  StackTrie::Index walk(const Registers& registers, StackTrie& trie, CodeMap& code, const SharedTables& tables);

  /// Call when the trie or the meaning of an address has changed.
  void forget() {
    known_.resize(0);
    forget_kept();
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
    std::uint32_t witness_count;
    /// That walk also used this frame's frame pointer. Otherwise the register may hold anything.
    bool needs_bp;
  };

  struct KeptStack {
    KnownFrame leaf;
    /// Where its witnesses begin in `kept_witnesses_`.
    std::uint32_t first_witness;
    std::uint64_t generation;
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

  static const std::uintptr_t* as_pointer(std::uintptr_t word) { return reinterpret_cast<const std::uintptr_t*>(word); }

  /// Wrong unwind tables must cost us a stack, and not the program its life.
  static bool is_within_stack(const std::uintptr_t* address, const std::uintptr_t* sp) {
    constexpr std::uintptr_t largest_frame = std::uintptr_t{1} << 31;
    const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(sp);
    return distance < largest_frame && distance % sizeof(std::uintptr_t) == 0;
  }

  static bool is_at(const KnownFrame& frame, const Registers& registers);
  static const Witness* last_changed(const Witness* first, std::size_t count);
  void keep(KeptStack& stack);
  void forget_kept() {
    kept_witnesses_.resize(0);
    ++generation_;
  }
  /// The first three are Registers, which would be passed in memory.
  template <class CodeMap>
  StackTrie::Index walk_to_known_frame(std::uintptr_t ip, const std::uintptr_t* sp, const std::uintptr_t* bp,
                                       StackTrie& trie, CodeMap& code, const SharedTables& tables);
  static bool step(FrameRule rule, NewFrame& frame, Registers& registers);
  bool meets_known_frame(const Registers& registers, std::size_t& candidates) const;
  StackTrie::Index descend(std::size_t kept, std::size_t added, StackTrie& trie, const SharedTables& tables);

  PageVector<KnownFrame> known_;   // Root first.
  PageVector<Witness> witnesses_;  // Root first.
  PageVector<NewFrame> new_;       // Leaf first.
  PageVector<Witness> kept_witnesses_;
  std::uint64_t generation_;
  std::uint32_t misses_;
  std::uint32_t misses_at_hit_;
  StackTrie::Index latest_;
  /// By a hash of the leaf's registers and of the stack before. Without optimization many stacks end alike, but a loop
  /// comes to them in a steady order.
  std::array<KeptStack, 512> kept_;
};

/// Moves `registers` to the caller and notes in `frame` what that read. False at the root.
inline bool StackWalker::step(FrameRule rule, NewFrame& frame, Registers& registers) {
  Slots& slots = frame.slots;
  slots = {};
  frame.uses_bp = rule.kind == FrameKind::from_bp || rule.kind == FrameKind::realigned;
  if (frame.uses_bp && !is_within_stack(registers.bp, registers.sp)) return false;

  if (rule.kind == FrameKind::from_sp || rule.kind == FrameKind::from_bp) [[likely]] {
    registers.sp = (frame.uses_bp ? registers.bp : registers.sp) + rule.offset;
    slots.ip = registers.sp - 1;
    if (rule.saved_bp != 0) slots.bp = registers.sp - rule.saved_bp;
    registers.ip = *slots.ip;
  } else if (rule.kind == FrameKind::realigned) {
    slots.sp = registers.bp - rule.offset;
    if (!is_within_stack(as_pointer(*slots.sp) - 1, registers.bp)) return false;
    registers.sp = as_pointer(*slots.sp);
    slots.ip = registers.sp - 1;
    slots.bp = registers.bp;
    registers.ip = *slots.ip;
#if defined(__x86_64__)
  } else if (rule.kind == FrameKind::signal) {
    const auto* const saved =
        reinterpret_cast<const std::uintptr_t*>(reinterpret_cast<const ucontext_t*>(registers.sp)->uc_mcontext.gregs);
    slots = {&saved[REG_RIP], &saved[REG_RSP], &saved[REG_RBP]};
    registers.sp = as_pointer(*slots.sp);
    // This instruction is yet to run. One past it reads like a return address.
    registers.ip = *slots.ip + 1;
#endif
  } else {
    return false;
  }
  if (slots.bp != nullptr) registers.bp = as_pointer(*slots.bp);
  return registers.ip >= lowest_code_address;
}

inline bool StackWalker::is_at(const KnownFrame& frame, const Registers& registers) {
  return frame.registers.sp == registers.sp && frame.registers.ip == registers.ip &&
         (!frame.needs_bp || frame.registers.bp == registers.bp);
}

/// Null if none has. It goes from the leaf outward and stops at a change, so it reads only live stack memory.
inline const StackWalker::Witness* StackWalker::last_changed(const Witness* first, std::size_t count) {
  const Witness* end = first + count;
  const auto is_same = [&](std::ptrdiff_t back) { return *end[-back].slot == end[-back].value; };
  // Left to a compiler, the unrolled loop keeps its place at every step.
  while (end - first >= 4 && is_same(1) && is_same(2) && is_same(3) && is_same(4)) end -= 4;
  while (end != first && is_same(1)) --end;
  return end == first ? nullptr : end - 1;
}

/// `candidates` counts the known frames that may still be on the stack. On success the last is this one.
inline bool StackWalker::meets_known_frame(const Registers& registers, std::size_t& candidates) const {
  const KnownFrame* const known = known_.begin();
  while (candidates != 0 && known[candidates - 1].registers.sp < registers.sp) --candidates;
  if (candidates == 0) return false;
  const KnownFrame& frame = known[candidates - 1];
  if (!is_at(frame, registers)) return false;
  const Witness* const first = witnesses_.begin();
  const Witness* const changed = last_changed(first, frame.witness_count);
  if (changed == nullptr) return true;
  while (candidates != 0 && first + known[candidates - 1].witness_count > changed) --candidates;
  return false;
}

/// Replaces all but `kept` known frames with the `added` new ones, and returns the leaf's node.
[[gnu::always_inline]] inline StackTrie::Index StackWalker::descend(std::size_t kept, std::size_t added,
                                                                    StackTrie& trie, const SharedTables& tables) {
  constexpr std::size_t most_witnesses_per_frame = 3;
  KnownFrame caller = kept == 0 ? KnownFrame{} : known_[kept - 1];
  known_.resize(kept);
  witnesses_.resize(caller.witness_count);
  if (!known_.reserve(kept + added) || !witnesses_.reserve(witnesses_.size() + most_witnesses_per_frame * added)) {
    tables.report(shared::Gap::out_of_memory);
    return caller.node;
  }

  KnownFrame* known = known_.end();
  Witness* const first = witnesses_.begin();
  Witness* witness = witnesses_.end();
  StackTrie::Index node = caller.node;
  bool needs_bp = caller.needs_bp;
  for (const NewFrame* frame = new_.begin() + added; frame-- != new_.begin();) {
    const Slots& slots = frame->slots;
    if (slots.ip != nullptr) *witness++ = {slots.ip, *slots.ip};
    if (slots.bp != nullptr && needs_bp) *witness++ = {slots.bp, *slots.bp};
    if (slots.sp != nullptr) *witness++ = {slots.sp, *slots.sp};
    needs_bp = frame->uses_bp || (needs_bp && slots.bp == nullptr);
    node = trie.child(node, frame->location, tables);
    *known++ = {frame->registers, node, static_cast<std::uint32_t>(witness - first), needs_bp};
  }
  known_.resize(kept + added);
  return node;
}

/// Copies the known stack, unless it is very deep.
[[gnu::noinline]] inline void StackWalker::keep(KeptStack& stack) {
  constexpr std::size_t most_witnesses = 16'384;
  if (known_.size() == 0) return;
  const KnownFrame& leaf = known_.end()[-1];
  if (leaf.witness_count > most_witnesses / 64) return;
  if (kept_witnesses_.size() + leaf.witness_count > most_witnesses) forget_kept();
  const std::size_t first = kept_witnesses_.size();
  if (!kept_witnesses_.reserve(first + leaf.witness_count)) return;
  std::copy_n(witnesses_.begin(), std::size_t{leaf.witness_count}, kept_witnesses_.end());
  kept_witnesses_.resize(first + leaf.witness_count);
  stack = {leaf, static_cast<std::uint32_t>(first), generation_};
}

template <class CodeMap>
StackTrie::Index StackWalker::walk(const Registers& registers, StackTrie& trie, CodeMap& code,
                                   const SharedTables& tables) {
  // A stack that comes often is soon kept, and a recursion, whose stacks are all new, copies few.
  constexpr std::uint32_t misses_per_copy = 32;
  // After this many, it looks among the kept ones only when it is time for a copy.
  constexpr std::uint32_t most_misses_in_a_row = 1024;
  if (misses_ - misses_at_hit_ > most_misses_in_a_row && (misses_ + 1) % misses_per_copy != 0) {
    ++misses_;
    return latest_ = walk_to_known_frame(registers.ip, registers.sp, registers.bp, trie, code, tables);
  }
  const std::uint64_t key = registers.ip + (reinterpret_cast<std::uintptr_t>(registers.sp) << 10);
  KeptStack& kept = kept_[spread(key + (std::uint64_t{latest_} << 22)) % kept_.size()];
  if (is_at(kept.leaf, registers) && kept.generation == generation_ &&
      last_changed(kept_witnesses_.begin() + kept.first_witness, kept.leaf.witness_count) == nullptr) {
    misses_at_hit_ = misses_;
    return latest_ = kept.leaf.node;
  }
  latest_ = walk_to_known_frame(registers.ip, registers.sp, registers.bp, trie, code, tables);
  if (++misses_ % misses_per_copy == 0) keep(kept);
  return latest_;
}

template <class CodeMap>
[[gnu::noinline]] StackTrie::Index StackWalker::walk_to_known_frame(std::uintptr_t ip, const std::uintptr_t* sp,
                                                                    const std::uintptr_t* bp, StackTrie& trie,
                                                                    CodeMap& code, const SharedTables& tables) {
  Registers registers{ip, sp, bp};
  std::size_t candidates = known_.size();
  std::size_t added = 0;
  while (!meets_known_frame(registers, candidates)) {
    const CodePoint point = code.find(registers.ip, tables);
    if (point.rule.kind == FrameKind::unusual) [[unlikely]] {
      return lost;
    }
    new_.resize(added);
    if (point.location == 0 || !new_.reserve(added + 1)) [[unlikely]] {
      // With no room to go on, the stack ends here.
      candidates = 0;
      break;
    }
    NewFrame& frame = new_[added++];
    frame.registers = registers;
    frame.location = point.location;
    if (!step(point.rule, frame, registers)) {
      candidates = 0;
      break;
    }
  }
  return descend(candidates, added, trie, tables);
}

}  // namespace heaplight::agent
