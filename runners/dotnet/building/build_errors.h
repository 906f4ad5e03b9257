// Says why `dotnet build` failed.
#pragma once

#include <filesystem>
#include <string_view>

#include "protocol/error.h"
#include "runners/process/tool.h"

namespace heaplight::runners::dotnet {

/// It quotes the first error, with its place as FILE:LINE:COLUMN.
UserError build_error(const std::filesystem::path& project, const ToolResult& result);

/// Whether what an earlier restore brought is gone, or no longer fits.
bool asks_for_restore(std::string_view output);

}  // namespace heaplight::runners::dotnet
