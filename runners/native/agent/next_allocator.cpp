#include "runners/native/agent/next_allocator.h"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "runners/native/agent/hook.h"

namespace heaplight::agent {
namespace {

constexpr std::size_t early_header = alignof(std::max_align_t);
alignas(std::max_align_t) std::array<char, 16 * 1024> early_pool;
std::atomic<std::size_t> early_used;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_looking_up = false;
std::atomic<bool> is_found;

/// Zeroed, since the pool's memory is never reused.
void* allocate_early(std::size_t size) {
  if (size > early_pool.size()) return nullptr;
  const std::size_t length = early_header + (size / early_header + 1) * early_header;
  const std::size_t offset = early_used.fetch_add(length);
  if (offset + length > early_pool.size()) return nullptr;
  std::memcpy(&early_pool[offset], &size, sizeof size);
  return &early_pool[offset + early_header];
}

template <auto Member, class... Arguments>
auto find_and_call(Arguments... arguments) noexcept {
  find_next_allocator();
  return (next.*Member)(arguments...);
}

}  // namespace

constinit NextAllocator next{
    .malloc =
        [](std::size_t size) {
          return is_looking_up ? allocate_early(size) : find_and_call<&NextAllocator::malloc>(size);
        },
    .calloc =
        [](std::size_t count, std::size_t size) {
          return is_looking_up ? allocate_early(count * size) : find_and_call<&NextAllocator::calloc>(count, size);
        },
    .realloc = find_and_call<&NextAllocator::realloc>,
    .free = find_and_call<&NextAllocator::free>,
    .posix_memalign = find_and_call<&NextAllocator::posix_memalign>,
    .aligned_alloc = find_and_call<&NextAllocator::aligned_alloc>,
    .memalign = find_and_call<&NextAllocator::memalign>,
    .valloc = find_and_call<&NextAllocator::valloc>,
    .pvalloc = find_and_call<&NextAllocator::pvalloc>,
    .spacing = Spacing::any,
};

// No lock: `pthread_create` allocates, so this has run before there is a second thread.
void find_next_allocator() {
  if (is_found) return;
  const Doing doing(Activity::agent);
  is_looking_up = true;
  NextAllocator found{};
  look_up_next(found.malloc, "malloc");
  look_up_next(found.calloc, "calloc");
  look_up_next(found.realloc, "realloc");
  look_up_next(found.free, "free");
  look_up_next(found.posix_memalign, "posix_memalign");
  look_up_next(found.aligned_alloc, "aligned_alloc");
  look_up_next(found.memalign, "memalign");
  look_up_next(found.valloc, "valloc");
  look_up_next(found.pvalloc, "pvalloc");
  const bool is_glibc =
      module_of(reinterpret_cast<void*>(found.malloc)) == module_of(dlsym(RTLD_NEXT, "gnu_get_libc_version"));
  found.spacing = is_glibc ? Spacing::glibc : Spacing::any;
  next = found;
  is_looking_up = false;
  is_found = true;
}

bool is_early_block(const void* block) {
  return reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(early_pool.data()) <
         early_pool.size();
}

std::size_t early_block_size(const void* block) {
  std::size_t size = 0;
  std::memcpy(&size, static_cast<const char*>(block) - early_header, sizeof size);
  return size;
}

const void* module_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

}  // namespace heaplight::agent
