// The variables that make the runtime load the agent.
#pragma once

#include <string>

#include "runners/process/child.h"

namespace heaplight::runners::dotnet {

/// Throws UserError if the agent is missing, or the command's environment names another profiler.
Command with_agent(Command command, const std::string& link);

}  // namespace heaplight::runners::dotnet
