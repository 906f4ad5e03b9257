/* An allocator in the executable, which never calls the C library's. */
#include <stddef.h>

static _Alignas(16) char heap[1 << 24];
static size_t heap_used;

void* malloc(size_t size) {
  heap_used += (size / 16 + 1) * 16;
  return &heap[sizeof heap - heap_used];
}

void free(void* block) { (void)block; }
