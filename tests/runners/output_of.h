// Runs a real tool that a test needs, such as a compiler.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "runners/process/tool.h"
#include "tests/runners/listening_host.h"

namespace heaplight::test {

/// Its output and its errors. Throws if it fails.
inline std::string output_of(const runners::Command& command) {
  ListeningHost host;
  runners::ToolResult result = run_tool(command, host, runners::ToolOutput::hidden);
  if (result.status.succeeded()) return std::move(result.output);
  throw std::runtime_error(command.arguments.front() + ' ' + describe(result.status) + ":\n" + result.output);
}

}  // namespace heaplight::test
