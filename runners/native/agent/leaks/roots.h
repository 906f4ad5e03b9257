// Finds the memory that the program can use without a pointer from the heap. For the scanning process only.
//
// That is all that it has written to, less what is known to be something else. So memory of a kind that we do not
// know can hide a leak, but never causes a false alarm.
#pragma once

#include <span>

#include "runners/native/agent/leaks/live_blocks.h"
#include "runners/native/agent/leaks/memory_map.h"
#include "runners/native/agent/leaks/threads.h"

namespace heaplight::agent {

void reach_from_roots(const MemoryMap& memory, std::span<const ThreadPosition> threads, LiveBlocks& blocks);

}  // namespace heaplight::agent
