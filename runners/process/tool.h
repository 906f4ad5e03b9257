// Runs the tools that come before a launch, such as a build, on behalf of a run that may be stopped.
#pragma once

#include <string>

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::runners {

struct ToolResult {
  ExitStatus status;
  std::string output;  ///< Output and errors together. A flood is cut off.
};

enum class ToolOutput : std::uint8_t { shown, hidden };

/// Blocks until the tool has ended. Throws Cancelled if the host stops the run.
ToolResult run_tool(Command command, RunHost& host, ToolOutput output);

void throw_if_stopped(const RunHost& host);

/// "exited with status 3" or "was ended by signal 6 (Aborted)".
std::string describe(const ExitStatus& status);

}  // namespace heaplight::runners
