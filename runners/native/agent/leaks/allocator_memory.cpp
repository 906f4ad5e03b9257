#include "runners/native/agent/leaks/allocator_memory.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "runners/native/agent/hook.h"
#include "runners/native/agent/leaks/runtime_modules.h"
#include "runners/native/agent/next_allocator.h"

namespace heaplight::agent {
namespace {

// glibc's heaps can be told by their look. Another allocator's are known by who called `mmap`.
struct Mapped {
  Range range;
  std::uintptr_t caller = 0;
};

// A forked child inherits these, with the memory that they describe.
constinit std::array<Mapped, 4096> mapped;
std::atomic<std::size_t> mapped_count;

// An allocator maps memory while it holds its locks, which is no time for `dlsym`. Until start-up, the kernel will do.
decltype(&::mmap) next_mmap;
decltype(&::munmap) next_munmap;

std::span<Mapped> all_mapped() { return {mapped.data(), std::min(mapped_count.load(), mapped.size())}; }

bool may_be_allocator(std::uintptr_t caller) {
  if (runtime_modules.is_found) return runtime_modules.allocator.holds(caller);
  return next.spacing != Spacing::glibc;
}

void* map(void* address, std::size_t size, int protection, int flags, int file, off_t offset, void* return_address) {
  void* const result = next_mmap != nullptr ? next_mmap(address, size, protection, flags, file, offset)
                                            : reinterpret_cast<void*>(syscall(SYS_mmap, address, size, long{protection},
                                                                              long{flags}, long{file}, offset));
  const auto caller = reinterpret_cast<std::uintptr_t>(return_address);
  // With MAP_FIXED, it only commits or gives back pages that it has.
  if (result == MAP_FAILED || (flags & MAP_FIXED) != 0 || !may_be_allocator(caller)) return result;
  const auto start = reinterpret_cast<std::uintptr_t>(result);
  if (const std::size_t slot = mapped_count++; slot < mapped.size()) mapped[slot] = {{start, start + size}, caller};
  return result;
}

/// Of a range that is cut in two, the upper part is forgotten. That can hide a leak, but not invent one.
void forget(Range gone) {
  for (auto& [range, caller] : all_mapped()) {
    if (gone.end <= range.start || gone.start >= range.end) continue;
    if (gone.start <= range.start) {
      range.start = std::min(gone.end, range.end);
    } else {
      range.end = gone.start;
    }
  }
}

/// Each arena but the first has heaps that are aligned to their greatest size, and start with a `heap_info`.
void add_arena_heaps(const MemoryMap& memory, Range mapping, ScanList<Range>& ranges) {
  constexpr std::uintptr_t greatest_size = std::uintptr_t{64} << 20;
  constexpr std::uintptr_t longest_header = 64;
  for (std::uintptr_t heap = round_up(mapping.start, greatest_size); heap < mapping.end; heap += greatest_size) {
    memory.read({heap, heap + longest_header}, [&](Range) {
      const std::uintptr_t arena = word_at(heap), previous = word_at(heap + 8);
      const std::uintptr_t size = word_at(heap + 16), writable_size = word_at(heap + 24);
      if (arena % greatest_size != 0 && arena % greatest_size <= longest_header && previous % greatest_size == 0 &&
          size != 0 && size <= writable_size && writable_size <= greatest_size && writable_size % page_bytes == 0) {
        ranges.add({heap, heap + writable_size});
      }
    });
  }
}

}  // namespace

void find_next_mapping_functions() {
  look_up_next(next_mmap, "mmap");
  look_up_next(next_munmap, "munmap");
}

void add_allocator_memory(const MemoryMap& memory, ScanList<Range>& ranges) {
  if (mapped_count > mapped.size()) give_up_scan();
  ranges.add(runtime_modules.allocator);
  for (const auto& [range, caller] : all_mapped()) {
    if (runtime_modules.allocator.holds(caller)) ranges.add(range);
  }
  for (const Mapping& mapping : memory.mappings()) {
    if (mapping.kind == Mapping::Kind::main_heap) {
      // The kernel may count the end of the executable's data as part of it.
      const std::uintptr_t data_end = runtime_modules.executable.end;
      ranges.add({mapping.range.holds(data_end) ? data_end : mapping.range.start, mapping.range.end});
    } else if (mapping.kind == Mapping::Kind::anonymous && mapping.may_hold_pointers) {
      add_arena_heaps(memory, mapping.range, ranges);
    }
  }
}

}  // namespace heaplight::agent

using namespace heaplight::agent;

extern "C" {

HEAPLIGHT_HOOK void* mmap(void* address, std::size_t size, int protection, int flags, int file, off_t offset) noexcept {
  return map(address, size, protection, flags, file, offset, __builtin_return_address(0));
}

HEAPLIGHT_HOOK void* mmap64(void* address, std::size_t size, int protection, int flags, int file,
                            off64_t offset) noexcept {
  return map(address, size, protection, flags, file, offset, __builtin_return_address(0));
}

HEAPLIGHT_HOOK int munmap(void* address, std::size_t size) noexcept {
  // First, since another thread may be handed these addresses at once.
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  forget({start, start + size});
  return next_munmap != nullptr ? next_munmap(address, size) : static_cast<int>(syscall(SYS_munmap, address, size));
}

}  // extern "C"
