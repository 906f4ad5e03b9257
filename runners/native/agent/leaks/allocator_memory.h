// Knows which memory is the allocator's. Freed blocks and the allocator's own lists are full of stale pointers,
// so nothing there is a root.
#pragma once

#include "runners/native/agent/leaks/memory_map.h"
#include "runners/native/agent/leaks/range.h"

namespace heaplight::agent {

/// Call before `main`.
void find_next_mapping_functions();

/// For the scanning process only.
void add_allocator_memory(const MemoryMap& memory, ScanList<Range>& ranges);

}  // namespace heaplight::agent
