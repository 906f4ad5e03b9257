// Describes a thread of an agent's process.
#pragma once

#include <cstdint>

#include "runners/counting/recording/agent_memory.h"
#include "runners/emitting/definitions.h"

namespace heaplight::runners {

/// Its id in the run; 0 if the agent has no such thread.
std::uint32_t define_thread(const AgentMemory& memory, std::uint32_t thread, Definitions& definitions);

}  // namespace heaplight::runners
