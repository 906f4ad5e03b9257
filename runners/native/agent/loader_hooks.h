// Hooks for the calls that change which code a process runs: `dlclose`, the `exec` family and `posix_spawn`.
//
// There is none for `dlopen`: a wrapper would change whose RUNPATH and $ORIGIN apply.
#pragma once

namespace heaplight::agent {

/// Call before `main`: a `vfork` child cannot look anything up.
void find_next_loader_functions();

}  // namespace heaplight::agent
