// The C entry points of the allocator. glibc builds the others, such as `reallocarray` and `strdup`, on these.
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runners/native/agent/hook.h"
#include "runners/native/agent/next_allocator.h"

using namespace heaplight::agent;

namespace {

void* resize(void* block, std::size_t size, const Registers& caller) {
  const bool was_resizing = std::exchange(self.is_resizing, true);
  void* const result = counted(size, next.spacing, caller, [&] {
    if (is_early_block(block)) {
      void* const moved = next.malloc(size);
      if (moved != nullptr) std::memcpy(moved, block, std::min(size, early_block_size(block)));
      return moved;
    }
    const DetachedBlock old(block, next.spacing);
    void* const resized = next.realloc(block, size);
    // For a size of zero, null means that the block was freed.
    if (resized != nullptr || size == 0) {
      old.count_free();
    } else {
      old.put_back();
    }
    return resized;
  });
  self.is_resizing = was_resizing;
  return result;
}

}  // namespace

extern "C" {

HEAPLIGHT_HOOK void* malloc(std::size_t size) noexcept {
  if (passes_over(size)) return next.malloc(size);
  return counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.malloc(size); });
}

HEAPLIGHT_HOOK void* calloc(std::size_t count, std::size_t size) noexcept {
  return counted(count * size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.calloc(count, size); });
}

HEAPLIGHT_HOOK void* realloc(void* block, std::size_t size) noexcept { return resize(block, size, HEAPLIGHT_CALLER()); }

HEAPLIGHT_HOOK int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  int error = 0;
  counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] {
    error = next.posix_memalign(result, alignment, size);
    return error == 0 ? *result : nullptr;
  });
  return error;
}

HEAPLIGHT_HOOK void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.aligned_alloc(alignment, size); });
}

HEAPLIGHT_HOOK void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.memalign(alignment, size); });
}

HEAPLIGHT_HOOK void* valloc(std::size_t size) noexcept {
  return counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.valloc(size); });
}

HEAPLIGHT_HOOK void* pvalloc(std::size_t size) noexcept {
  return counted(size, next.spacing, HEAPLIGHT_CALLER(), [&] { return next.pvalloc(size); });
}

HEAPLIGHT_HOOK void free(void* block) noexcept {
  if (block == nullptr || is_early_block(block)) return;
  if (was_passed_over(block)) {
    next.free(block);
  } else {
    released(block, next.spacing, [&] { next.free(block); });
  }
}

}  // extern "C"
