#include "runners/native/agent/stack_walker.h"

#include <ucontext.h>
#include <unwind.h>

#include <algorithm>

namespace heaplight::agent {
namespace {

const std::uintptr_t* as_pointer(std::uintptr_t word) { return reinterpret_cast<const std::uintptr_t*>(word); }

/// No code is in the first page, and the code map uses such numbers as marks.
constexpr std::uintptr_t lowest_code_address = 4096;

/// Wrong unwind tables must cost us a stack, and not the program its life.
bool is_within_stack(const std::uintptr_t* address, const std::uintptr_t* sp) {
  constexpr std::uintptr_t largest_frame = std::uintptr_t{1} << 31;
  const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(sp);
  return distance < largest_frame && distance % sizeof(std::uintptr_t) == 0;
}

}  // namespace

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
#pragma GCC unroll 4
  for (const Witness* end = first + count; end != first; --end) {
    if (*end[-1].slot != end[-1].value) return end - 1;
  }
  return nullptr;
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

StackTrie::Index StackWalker::walk(const Registers& registers, StackTrie& trie, CodeMap& code,
                                   const SharedTables& tables) {
  const std::size_t hash = spread(registers.ip + (reinterpret_cast<std::uintptr_t>(registers.sp) << 10));
  ShortStack& kept = short_stacks_[hash % short_stacks_.size()];
  if (is_at(kept.leaf, registers) && kept.generation == generation_ &&
      last_changed(kept.witnesses.data(), kept.leaf.witness_count) == nullptr) {
    return kept.leaf.node;
  }

  const StackTrie::Index node = walk_to_known_frame(registers, trie, code, tables);
  if (known_.size() != 0 && known_.end()[-1].witness_count <= kept.witnesses.size()) {
    kept.leaf = known_.end()[-1];
    kept.generation = generation_;
    std::copy_n(witnesses_.begin(), std::size_t{kept.leaf.witness_count}, kept.witnesses.begin());
  }
  return node;
}

[[gnu::noinline]] StackTrie::Index StackWalker::walk_to_known_frame(Registers registers, StackTrie& trie, CodeMap& code,
                                                                    const SharedTables& tables) {
  const std::uintptr_t leaf = registers.ip;
  std::size_t candidates = known_.size();
  std::size_t added = 0;
  while (!meets_known_frame(registers, candidates)) {
    const CodePoint point = code.find(registers.ip, tables);
    if (point.rule.kind == FrameKind::unusual) [[unlikely]] {
      return walk_with_unwinder(leaf, trie, code, tables);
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

[[gnu::noinline]] StackTrie::Index StackWalker::walk_with_unwinder(std::uintptr_t leaf, StackTrie& trie, CodeMap& code,
                                                                   const SharedTables& tables) {
  struct Trace {
    std::uintptr_t leaf;
    PageVector<NewFrame>& frames;
  } trace{leaf, new_};
  new_.resize(0);
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& [first, frames] = *static_cast<Trace*>(data);
        int is_interrupted = 0;
        const std::uintptr_t ip = _Unwind_GetIPInfo(context, &is_interrupted);
        if (ip < lowest_code_address) return _URC_END_OF_STACK;
        if (frames.size() == 0 && ip != first) return _URC_NO_REASON;
        return frames.push_back({{ip + (is_interrupted != 0 ? 1 : 0)}}) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &trace);

  StackTrie::Index node = StackTrie::root;
  for (const NewFrame* frame = new_.end(); frame-- != new_.begin();) {
    const std::uint32_t location = code.find(frame->registers.ip, tables).location;
    if (location != 0) node = trie.child(node, location, tables);
  }
  return node;
}

}  // namespace heaplight::agent
