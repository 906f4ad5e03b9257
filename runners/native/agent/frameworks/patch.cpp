#include "runners/native/agent/frameworks/patch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "runners/counting/agent/pages.h"
#include "runners/native/agent/loaded_module.h"

namespace heaplight::agent {
namespace {

struct Patch {
  void** table;
  void* replacement;
  void* original;
};

/// Sorted by table.
PageVector<Patch> patches;

}  // namespace

std::optional<int> protection_at(const void* place) {
  struct Search {
    std::uintptr_t address;
    std::optional<int> protection;
  } search{reinterpret_cast<std::uintptr_t>(place)};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        auto& [address, protection] = *static_cast<Search*>(data);
        protection = LoadedModule(*info).protection_at(address);
        return protection ? 1 : 0;
      },
      &search);
  return search.protection;
}

void* overwrite(void** slot, void* function) {
  const std::optional<int> protection = protection_at(slot);
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  void* const page = reinterpret_cast<char*>(slot) - reinterpret_cast<std::uintptr_t>(slot) % page_size;
  if (!protection || mprotect(page, page_size, *protection | PROT_WRITE) != 0) return nullptr;
  void* const original = *slot;
  *slot = function;
  mprotect(page, page_size, *protection);
  return original;
}

std::span<void*> methods_of(const TestHook& hook) {
  // A virtual table's symbol starts with the offset to the top and the type information.
  constexpr std::size_t preamble = 2;
  const std::size_t words = hook.table_size / sizeof(void*);
  return {reinterpret_cast<void**>(hook.table) + preamble, words - std::min(words, preamble)};
}

void patch_method(const TestHook& hook, std::size_t position, void* replacement) {
  const std::span<void*> methods = methods_of(hook);
  if (position >= methods.size() || methods[position] == replacement || !patches.reserve(patches.size() + 1)) return;
  void* const original = overwrite(&methods[position], replacement);
  if (original != nullptr) static_cast<void>(patches.push_back({methods.data(), replacement, original}));
}

void patch_named_method(const TestHook& hook, void* replacement) {
  const std::span<void*> methods = methods_of(hook);
  patch_method(hook, std::ranges::find(methods, reinterpret_cast<void*>(hook.method)) - methods.begin(), replacement);
}

void finish_patching() {
  std::ranges::sort(patches, {}, &Patch::table);
  keep_in_children(patches);
}

void* method_before(const void* object, void* replacement) {
  const auto candidates = std::ranges::equal_range(patches, *static_cast<void** const*>(object), {}, &Patch::table);
  return std::ranges::find(candidates, replacement, &Patch::replacement)->original;
}

}  // namespace heaplight::agent
