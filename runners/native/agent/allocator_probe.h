// A `malloc` or `operator new` in the executable comes before the agent's. Most only wrap the real one,
// and are counted there. This finds the others, so that the profile can say what it misses.
#pragma once

namespace heaplight::agent {

/// Call once, attached, before `main`.
void probe_own_allocator();

}  // namespace heaplight::agent
