// Runs a build command of any build system. Any thread may call these.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "runners/process/tool.h"

namespace heaplight::runners::native {

using RequestTime = std::chrono::steady_clock::time_point;

/// Shows the tool's output, and leaves none of its temporary files, however it ends.
ToolResult run_build_tool(Command command, RunHost& host);

/// The first error in the output of a tool that has failed, or else how it ended.
std::string reason_for(const ToolResult& result, const Command& command, const std::filesystem::path& folder);

/// Builds `target` in the command's folder, which the caller has locked. Throws UserError with the first error.
/// It does nothing if the same command has succeeded there after starting later than `requested`: that build saw
/// every file as the request would, so runs that wait for one folder share one build.
void run_build(const Command& command, const std::string& target, RequestTime requested, RunHost& host);

/// The files that the errors of this process's last build of `target` name. A build tool keeps no record of a
/// compilation that fails, so a header that was broken from its first use is known from nowhere else.
std::vector<std::filesystem::path> files_blamed_for(const std::filesystem::path& folder, const std::string& target);

}  // namespace heaplight::runners::native
