#include "runners/dotnet/agent/silent_allocator.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "runners/dotnet/agent/native_module.h"

namespace heaplight::agent::dotnet {
namespace {

void* decline() { return nullptr; }

/// 0 if the module has no such string.
std::uintptr_t find_name(const NativeModule& module) {
  constexpr std::string_view name("InternalAllocNoChecks_FastPath");
  for (const auto& segment : module.segments) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_R | PF_W)) != PF_R) continue;
    const void* const found = memmem(module.start_of(segment), segment.p_filesz, name.data(), name.size() + 1);
    if (found != nullptr) return reinterpret_cast<std::uintptr_t>(found);
  }
  return 0;
}

}  // namespace

bool disable_silent_allocator(const void* in_runtime) {
  const NativeModule module = native_module_at(reinterpret_cast<std::uintptr_t>(in_runtime));
  const std::uintptr_t name = find_name(module);
  if (name == 0) return true;
  // The runtime binds its internal calls through a constant table, in which each name follows its function.
  const auto* const constants = module.segment_of_type(PT_GNU_RELRO);
  if (constants == nullptr) return false;
  const std::span words(reinterpret_cast<std::uintptr_t*>(module.start_of(*constants)),
                        constants->p_memsz / sizeof(std::uintptr_t));
  const auto entry = std::ranges::find(words, name);
  if (entry == words.begin() || entry == words.end() || !module.holds(entry[-1], PF_X)) return false;

  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  auto* const page = reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(&entry[-1]) & -page_size);
  if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return false;
  entry[-1] = reinterpret_cast<std::uintptr_t>(decline);
  // The loader leaves a page writable that is only partly constant.
  if (static_cast<char*>(page) + page_size <= module.start_of(*constants) + constants->p_memsz) {
    mprotect(page, page_size, PROT_READ);
  }
  return true;
}

}  // namespace heaplight::agent::dotnet
