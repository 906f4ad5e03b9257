// Counts an allocation. For a stack that the thread has seen before, that takes no lock and makes no system call.
#pragma once

#include <cstdint>

#include "runners/counting/agent/stack_walker.h"
#include "runners/dotnet/agent/agent.h"

namespace heaplight::agent::dotnet {

/// The runtime cannot collect while this runs.
void count_allocation(Agent& agent, std::uintptr_t object, ClassId type, const Registers& caller);

}  // namespace heaplight::agent::dotnet
