// The C++ entry points of the allocator. jemalloc's and tcmalloc's never reach `malloc`.
#pragma once

namespace heaplight::agent {

/// Looks up the operators that the program would use without us, if a C++ runtime is loaded.
void find_next_operators();

}  // namespace heaplight::agent
