// The runtime makes a socket and two pipes for debuggers in the temporary folder. A signal ends it without removing
// them, so each stopped run would leave three files.
#pragma once

#include <cstdint>
#include <set>

#include "runners/process/child.h"

namespace heaplight::runners::dotnet {

/// For a tool, to which nobody will attach.
Command without_diagnostic_ports(Command command);

/// `processes` ran with the environment of `command`, and have ended.
void remove_diagnostic_ports(const Command& command, const std::set<std::uint32_t>& processes);

}  // namespace heaplight::runners::dotnet
