// Points the methods of virtual tables at the agent.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "runners/native/agent/messages.h"

namespace heaplight::agent {

/// The PROT_ flags of a place in an executable or library.
std::optional<int> protection_at(const void* place);

/// Returns what the slot held, or null if it cannot be written.
void* overwrite(void** slot, void* function);

std::span<void*> methods_of(const TestHook& hook);

void patch_method(const TestHook& hook, std::size_t position, void* replacement);

/// Patches the method whose address the hook has.
void patch_named_method(const TestHook& hook, void* replacement);

/// Call after the last patch, before any replacement runs.
void finish_patching();

void* method_before(const void* object, void* replacement);

/// The method of `object` that `replacement` stands in for.
template <class Function>
Function* original_of(const void* object, Function* replacement) {
  return reinterpret_cast<Function*>(method_before(object, reinterpret_cast<void*>(replacement)));
}

}  // namespace heaplight::agent
