// Puts back the functions that left the stack through a tail call. Without them, what
// `void* make() { return malloc(8); }` allocates would be charged to the line that called `make`.
//
// Debug information says which function a call goes to, and which jumps in that one are tail calls.
#pragma once

#include <vector>

#include "runners/native/recording/loaded_code.h"

namespace heaplight::runners::native {

/// The tail calls, outermost first, that led from `call` to the function that holds `next`, or with no
/// `next` to the allocator. Where several could have, it ends with the entry of the last certain function.
std::vector<CodeAddress> tail_calls_between(const CodeAddress& call, const CodeAddress* next);

}  // namespace heaplight::runners::native
