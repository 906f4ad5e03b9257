#include "runners/native/agent/leaks/roots.h"

#include <algorithm>
#include <optional>

#include "runners/native/agent/leaks/allocator_memory.h"
#include "runners/native/agent/leaks/runtime_modules.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

/// Calls `visit` with what `holes` leave of `whole`. They are in order of their starts, and so are their ends.
template <class Hole, class RangeOf, class Visit>
void for_each_gap(Range whole, std::span<const Hole> holes, RangeOf range_of, Visit visit) {
  auto hole = std::ranges::partition_point(holes, [&](const Hole& each) { return range_of(each).end <= whole.start; });
  for (; hole != holes.end() && range_of(*hole).start < whole.end; ++hole) {
    if (range_of(*hole).start > whole.start) visit(Range{whole.start, range_of(*hole).start});
    whole.start = range_of(*hole).end;
  }
  if (whole.start < whole.end) visit(whole);
}

void sort_and_join(ScanList<Range>& ranges) {
  std::ranges::sort(ranges, {}, &Range::start);
  std::size_t kept = 0;
  for (const Range range : ranges) {
    if (kept != 0 && range.start <= ranges[kept - 1].end) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

template <class Visit>
void for_each_root(const MemoryMap& memory, ScanList<Range>& holes, const LiveBlocks& blocks, Visit visit) {
  sort_and_join(holes);
  for (const Mapping& mapping : memory.mappings()) {
    if (!mapping.may_hold_pointers || mapping.kind == Mapping::Kind::agent) continue;
    for_each_gap<Range>(mapping.range, holes, std::identity(), [&](Range rest) {
      for_each_gap(
          rest, blocks.all(), [](const LiveBlock& block) { return block.range(); },
          [&](Range root) { visit(mapping, root); });
    });
  }
}

/// The stack that glibc mapped for a thread, if `address` is that of the descriptor at its top.
///
/// A descriptor starts with pointers to itself. The rest of its layout changes between versions, but there are
/// always three words in a row for the stack's start, its size and the size of its guard.
std::optional<Range> stack_of_descriptor(std::uintptr_t address, std::uintptr_t readable_end) {
  constexpr std::uintptr_t farthest_from_top = 2 * page_bytes;
  if (word_at(address) != address || word_at(address + 16) != address) return std::nullopt;
  const std::uintptr_t end = std::min(readable_end, address + page_bytes);
  for (std::uintptr_t field = address; field + 24 <= end; field += 8) {
    const Range stack{word_at(field), word_at(field) + word_at(field + 8)};
    const std::uintptr_t guard_size = word_at(field + 16);
    if (stack.start != 0 && stack.start % page_bytes == 0 && stack.holds(address) &&
        stack.end - address <= farthest_from_top && guard_size != 0 && guard_size % page_bytes == 0 &&
        guard_size < stack.size()) {
      return stack;
    }
  }
  return std::nullopt;
}

/// glibc keeps the stacks of threads that have ended, with their thread-local storage, to use them again.
void add_dead_stacks(const MemoryMap& memory, Range root, std::span<const ThreadPosition> threads,
                     ScanList<Range>& dead) {
  constexpr std::uintptr_t alignment = 64;
  memory.read(root, [&](Range part) {
    for (std::uintptr_t address = round_up(part.start, alignment); address + alignment <= part.end;
         address += alignment) {
      const std::optional<Range> stack = stack_of_descriptor(address, part.end);
      if (!stack) continue;
      const auto thread = std::ranges::find(threads, address, &ThreadPosition::descriptor);
      if (thread == threads.end()) {
        dead.add(*stack);
      } else if (stack->holds(thread->live_stack)) {
        // Otherwise it is in a coroutine or a signal handler, and may come back to any depth.
        dead.add({stack->start, thread->live_stack});
      }
    }
  });
}

}  // namespace

void reach_from_roots(const MemoryMap& memory, std::span<const ThreadPosition> threads, LiveBlocks& blocks) {
  ScanList<Range> holes;
  holes.add(runtime_modules.agent);
  const std::uintptr_t shared_memory = range_of(*process.tables.header).start;
  holes.add({shared_memory, shared_memory + process.tables.size_bytes});
  add_allocator_memory(memory, holes);

  ScanList<Range> dead_stacks;
  for_each_root(memory, holes, blocks, [&](const Mapping& mapping, Range root) {
    if (mapping.kind == Mapping::Kind::anonymous) add_dead_stacks(memory, root, threads, dead_stacks);
  });
  for (const Range stack : dead_stacks) holes.add(stack);
  for (const ThreadPosition& thread : threads) {
    const Mapping* const stack = memory.mapping_at(thread.live_stack);
    if (stack != nullptr && stack->kind == Mapping::Kind::main_stack)
      holes.add({stack->range.start, thread.live_stack});
    blocks.reach_from(range_of(thread));
  }

  for_each_root(memory, holes, blocks, [&](const Mapping&, Range root) {
    const Range libc = runtime_modules.libc;
    // The end of its data can be one mapping with whatever follows.
    const std::uintptr_t libc_end = libc.holds(root.start) ? std::min(root.end, libc.end) : root.start;
    blocks.reach_from_libc({root.start, libc_end});
    blocks.reach_from({libc_end, root.end});
  });
}

}  // namespace heaplight::agent
