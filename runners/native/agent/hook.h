// What every hooked function is made of.
#pragma once

#include <dlfcn.h>

#include <cstddef>

#include "runners/native/agent/process_state.h"
#include "runners/native/agent/tracker.h"

/// The agent exports its hooks and nothing else.
#define HEAPLIGHT_HOOK [[gnu::visibility("default")]]

namespace heaplight::agent {

/// Finds the function that a hook of this name hides.
template <class Function>
void look_up_next(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// Calls `allocate` and counts the block that it returns, unless an outer hook will.
/// `spacing` is read afterwards, since the first call is what finds the allocator.
template <class Allocate>
[[gnu::always_inline]] inline void* counted(std::size_t size, const Spacing& spacing, const Registers& caller,
                                            Allocate allocate) {
  if (self.activity != Activity::program) return allocate();
  const Doing doing(Activity::allocator);
  void* const block = allocate();
  if (block != nullptr) count_allocation(block, size, spacing, caller.ip, caller.sp, caller.bp);
  return block;
}

/// Calls `give_back` and counts the free of `block`.
template <class GiveBack>
[[gnu::always_inline]] inline void released(const void* block, Spacing spacing, GiveBack give_back) {
  const DetachedBlock detached(block, spacing);
  give_back();
  detached.count_free();
}

}  // namespace heaplight::agent
