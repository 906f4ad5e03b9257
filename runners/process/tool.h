// Runs the tools that come before a launch, such as a build, on behalf of a run that may be stopped.
#pragma once

#include <string>

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::runners {

struct ToolResult {
  ExitStatus status;
  std::string output;  ///< Output and errors together. A flood loses its middle.
};

/// What is shown is only searched for an error afterwards, so less of it is kept.
enum class ToolOutput : std::uint8_t { shown, hidden };

/// Adds to what a tool has printed. In a flood the middle goes, which leaves the first error and the last words.
void keep_output(std::string& kept, std::string_view text, ToolOutput output);

/// Blocks until the tool has ended. Throws Cancelled if the host stops the run.
ToolResult run_tool(Command command, RunHost& host, ToolOutput output);

void throw_if_stopped(const RunHost& host);

/// "exited with status 3" or "was ended by signal 6 (Aborted)".
std::string describe(const ExitStatus& status);

}  // namespace heaplight::runners
