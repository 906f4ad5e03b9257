// Runs the `go` command, and reads what it prints.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "runners/go/package.h"
#include "runners/process/tool.h"

namespace heaplight::runners::go {

/// `go` with these arguments, in the setup's folder and environment.
Command go_command(const BuildSetup& setup, std::vector<std::string> arguments);

/// The JSON objects that a command such as `go list -json` prints, at least one. Throws UserError if it fails.
std::vector<nlohmann::json> ask_go(const BuildSetup& setup, std::vector<std::string> arguments, RunHost& host);

/// Makes the FILE of each line that starts with `FILE:LINE` absolute, for an editor to open.
std::string with_absolute_paths(std::string_view output, const std::filesystem::path& folder);

/// The first error in the output of a `go` that has failed, on one line, or else how it ended.
std::string reason_for(const ToolResult& result, const std::filesystem::path& folder);

}  // namespace heaplight::runners::go
