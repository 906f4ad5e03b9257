// Whose code a function is.
#pragma once

#include "runners/counting/agent/shared_memory.h"
#include "runners/native/recording/loaded_code.h"
#include "runners/native/symbols/binary.h"

namespace heaplight::runners::native {

/// A shared library that holds nothing but a test framework.
bool is_framework_library(const Binary& binary);

agent::shared::Role role_of(const SourceFunction& function, const Binary& binary);

/// That of the innermost function at `call` that is not a library's.
agent::shared::Role role_of(const CodeAddress& call);

/// A replacement for `malloc` or the global `operator new`. Stacks end at its caller.
bool is_allocator(const SourceFunction& function);

bool is_deallocator(const SourceFunction& function);

/// A function of the C library that keeps for itself whatever it allocates.
bool keeps_its_blocks(const SourceFunction& function, const Binary& binary);

}  // namespace heaplight::runners::native
