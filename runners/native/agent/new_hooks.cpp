#include "runners/native/agent/new_hooks.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "runners/native/agent/hook.h"
#include "runners/native/agent/next_allocator.h"

using namespace heaplight::agent;

namespace {

// In the order of `names`.
enum Operator : std::uint8_t {
  new_one,
  new_array,
  new_one_nothrow,
  new_array_nothrow,
  new_one_aligned,
  new_array_aligned,
  new_one_aligned_nothrow,
  new_array_aligned_nothrow,
  delete_one,
  delete_array,
  delete_one_sized,
  delete_array_sized,
  delete_one_nothrow,
  delete_array_nothrow,
  delete_one_aligned,
  delete_array_aligned,
  delete_one_sized_aligned,
  delete_array_sized_aligned,
  delete_one_aligned_nothrow,
  delete_array_aligned_nothrow,
  operator_count,
};

constexpr std::array<const char*, operator_count> names{
    "_Znwm",
    "_Znam",
    "_ZnwmRKSt9nothrow_t",
    "_ZnamRKSt9nothrow_t",
    "_ZnwmSt11align_val_t",
    "_ZnamSt11align_val_t",
    "_ZnwmSt11align_val_tRKSt9nothrow_t",
    "_ZnamSt11align_val_tRKSt9nothrow_t",
    "_ZdlPv",
    "_ZdaPv",
    "_ZdlPvm",
    "_ZdaPvm",
    "_ZdlPvRKSt9nothrow_t",
    "_ZdaPvRKSt9nothrow_t",
    "_ZdlPvSt11align_val_t",
    "_ZdaPvSt11align_val_t",
    "_ZdlPvmSt11align_val_t",
    "_ZdaPvmSt11align_val_t",
    "_ZdlPvSt11align_val_tRKSt9nothrow_t",
    "_ZdaPvSt11align_val_tRKSt9nothrow_t",
};

enum class Route : std::uint8_t {
  unknown,
  /// All operators are the C++ runtime's, which only call `malloc` and `free`: call those ourselves.
  direct,
  /// Call the next operator, and count what it returns.
  wrapped,
  /// The runtime's operator leads to one in the executable, whose other half the program calls without
  /// passing us. Counting at `malloc` and `free` is the only way to see both halves.
  untouched,
};

struct NextOperator {
  std::atomic<Route> route;
  std::atomic<void*> function;
};

std::array<NextOperator, operator_count> operators;
Spacing operator_spacing;

bool is_ours(const char* name) { return module_of(dlsym(RTLD_DEFAULT, name)) == module_of(&operators); }

/// `scope` is a `dlsym` handle.
void find_operators_in(void* scope) {
  const void* const runtime = module_of(dlsym(scope, "_ZSt15get_new_handlerv"));
  std::array<void*, operator_count> functions{};
  std::ranges::transform(names, functions.begin(), [&](const char* name) { return dlsym(scope, name); });
  const auto is_standard = [&](void* function) { return function != nullptr && module_of(function) == runtime; };
  const bool executable_has_its_own = !std::ranges::all_of(names, is_ours);
  const bool goes_direct = !executable_has_its_own && is_ours("malloc") && std::ranges::all_of(functions, is_standard);
  // The program must not find our failed look-ups here.
  dlerror();

  if (operators[new_one].route == Route::unknown) operator_spacing = goes_direct ? next.spacing : Spacing::any;
  for (std::size_t index = 0; index < operator_count; ++index) {
    void* const function = functions[index];
    if (function == nullptr || operators[index].route != Route::unknown) continue;
    operators[index].function = function;
    const bool is_untouched = executable_has_its_own && is_standard(function);
    operators[index].route = goes_direct ? Route::direct : is_untouched ? Route::untouched : Route::wrapped;
  }
}

/// A C program that loads a C++ plugin has the runtime in that plugin's scope only.
[[gnu::noinline]] Route find_route(Operator which, const void* caller) {
  const KeepErrno keep;
  const Doing doing(Activity::agent);
  find_next_operators();
  Dl_info plugin{};
  dladdr(caller, &plugin);
  for (const char* library : {"libstdc++.so.6", "libc++.so.1", plugin.dli_fname}) {
    if (operators[which].route != Route::unknown) break;
    if (library == nullptr || *library == '\0') continue;
    // Never closed, since we go on calling into it.
    if (void* const scope = dlopen(library, RTLD_LAZY | RTLD_NOLOAD)) find_operators_in(scope);
  }
  dlerror();
  // Unprofiled, the loader would have refused this call too.
  if (operators[which].route == Route::unknown) std::abort();
  return operators[which].route;
}

[[gnu::always_inline]] inline Route route_of(Operator which, const void* caller) {
  const Route route = operators[which].route.load(std::memory_order_acquire);
  return route != Route::unknown ? route : find_route(which, caller);
}

template <Operator Which, class... Options>
void* allocate_next(std::size_t size, Options... options) {
  return reinterpret_cast<void* (*)(std::size_t, Options...)>(operators[Which].function.load())(size, options...);
}

/// If `malloc` fails, the runtime calls the new-handler and throws. Should it succeed after all, `malloc` counts that.
template <Operator Which, class... Options>
[[gnu::always_inline]] inline void* or_from_runtime(void* block, std::size_t size, Options... options) {
  return block != nullptr ? block : allocate_next<Which>(size, options...);
}

void* malloc_for_new(std::size_t size) { return next.malloc(std::max<std::size_t>(size, 1)); }

/// `ip`, `sp` and `bp` are the caller's Registers.
template <Operator Which, class... Options>
[[gnu::noinline]] void* allocate_in_full(std::size_t size, std::uintptr_t ip, const std::uintptr_t* sp,
                                         const std::uintptr_t* bp, Options... options) {
  const Registers caller{ip, sp, bp};
  const Route route = route_of(Which, reinterpret_cast<const void*>(ip));
  if (route == Route::direct && Which < new_one_aligned) {
    void* const block = counted(size, next.spacing, caller, [&] { return malloc_for_new(size); });
    return or_from_runtime<Which>(block, size, options...);
  }
  const auto call_next = [&] { return allocate_next<Which>(size, options...); };
  return route == Route::untouched ? call_next() : counted(size, operator_spacing, caller, call_next);
}

bool is_direct(Operator which) { return operators[which].route.load(std::memory_order_acquire) == Route::direct; }

/// This and `release` hold only what a sampled program does most, which thereby saves few registers.
template <Operator Which, class... Options>
[[gnu::always_inline]] inline void* allocate(const Registers& caller, std::size_t size, Options... options) {
  if (Which < new_one_aligned && is_direct(Which) && passes_over(size)) {
    return or_from_runtime<Which>(malloc_for_new(size), size, options...);
  }
  return allocate_in_full<Which>(size, caller.ip, caller.sp, caller.bp, options...);
}

template <Operator Which, class... Options>
[[gnu::noinline]] void release_in_full(void* block, const void* caller, Options... options) noexcept {
  const Route route = route_of(Which, caller);
  const auto give_back = [&] {
    if (route == Route::direct) {
      next.free(block);
    } else {
      reinterpret_cast<void (*)(void*, Options...)>(operators[Which].function.load())(block, options...);
    }
  };
  if (block == nullptr || route == Route::untouched) {
    give_back();
  } else {
    released(block, operator_spacing, give_back);
  }
}

template <Operator Which, class... Options>
[[gnu::always_inline]] inline void release(void* block, Options... options) {
  if (was_passed_over(block) && is_direct(Which)) {
    next.free(block);
  } else {
    release_in_full<Which>(block, __builtin_return_address(0), options...);
  }
}

}  // namespace

void heaplight::agent::find_next_operators() {
  find_next_allocator();
  if (operators[new_one].route == Route::unknown) find_operators_in(RTLD_NEXT);
}

using Size = std::size_t;
using Alignment = std::align_val_t;
using NoThrow = const std::nothrow_t&;

// A reference is passed as a pointer, so that is how `tag` is handed on.
HEAPLIGHT_HOOK void* operator new(Size size) { return allocate<new_one>(HEAPLIGHT_CALLER(), size); }
HEAPLIGHT_HOOK void* operator new[](Size size) { return allocate<new_array>(HEAPLIGHT_CALLER(), size); }
HEAPLIGHT_HOOK void* operator new(Size size, NoThrow tag) noexcept {
  return allocate<new_one_nothrow>(HEAPLIGHT_CALLER(), size, &tag);
}
HEAPLIGHT_HOOK void* operator new[](Size size, NoThrow tag) noexcept {
  return allocate<new_array_nothrow>(HEAPLIGHT_CALLER(), size, &tag);
}
HEAPLIGHT_HOOK void* operator new(Size size, Alignment alignment) {
  return allocate<new_one_aligned>(HEAPLIGHT_CALLER(), size, alignment);
}
HEAPLIGHT_HOOK void* operator new[](Size size, Alignment alignment) {
  return allocate<new_array_aligned>(HEAPLIGHT_CALLER(), size, alignment);
}
HEAPLIGHT_HOOK void* operator new(Size size, Alignment alignment, NoThrow tag) noexcept {
  return allocate<new_one_aligned_nothrow>(HEAPLIGHT_CALLER(), size, alignment, &tag);
}
HEAPLIGHT_HOOK void* operator new[](Size size, Alignment alignment, NoThrow tag) noexcept {
  return allocate<new_array_aligned_nothrow>(HEAPLIGHT_CALLER(), size, alignment, &tag);
}

HEAPLIGHT_HOOK void operator delete(void* block) noexcept { release<delete_one>(block); }
HEAPLIGHT_HOOK void operator delete[](void* block) noexcept { release<delete_array>(block); }
HEAPLIGHT_HOOK void operator delete(void* block, Size size) noexcept { release<delete_one_sized>(block, size); }
HEAPLIGHT_HOOK void operator delete[](void* block, Size size) noexcept { release<delete_array_sized>(block, size); }
HEAPLIGHT_HOOK void operator delete(void* block, NoThrow tag) noexcept { release<delete_one_nothrow>(block, &tag); }
HEAPLIGHT_HOOK void operator delete[](void* block, NoThrow tag) noexcept { release<delete_array_nothrow>(block, &tag); }
HEAPLIGHT_HOOK void operator delete(void* block, Alignment alignment) noexcept {
  release<delete_one_aligned>(block, alignment);
}
HEAPLIGHT_HOOK void operator delete[](void* block, Alignment alignment) noexcept {
  release<delete_array_aligned>(block, alignment);
}
HEAPLIGHT_HOOK void operator delete(void* block, Size size, Alignment alignment) noexcept {
  release<delete_one_sized_aligned>(block, size, alignment);
}
HEAPLIGHT_HOOK void operator delete[](void* block, Size size, Alignment alignment) noexcept {
  release<delete_array_sized_aligned>(block, size, alignment);
}
HEAPLIGHT_HOOK void operator delete(void* block, Alignment alignment, NoThrow tag) noexcept {
  release<delete_one_aligned_nothrow>(block, alignment, &tag);
}
HEAPLIGHT_HOOK void operator delete[](void* block, Alignment alignment, NoThrow tag) noexcept {
  release<delete_array_aligned_nothrow>(block, alignment, &tag);
}
