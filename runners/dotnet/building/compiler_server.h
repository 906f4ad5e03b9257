// Keeps the C# compiler warm between the builds of one Heaplight. Most of a small build is the compiler's start.
#pragma once

#include "runners/process/tool.h"

namespace heaplight::runners::dotnet {

/// As `run_tool`, except that a server which the build has started lives on: until it has long been idle, or until
/// Heaplight ends. Any thread may call this.
ToolResult run_keeping_compiler_server(Command build, RunHost& host);

}  // namespace heaplight::runners::dotnet
