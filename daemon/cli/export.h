// `heaplight export`: writes a profile in another tool's format.
#pragma once

#include <string>

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// What `--format` accepts, with commas between.
std::string format_names();

/// Returns the exit status.
int execute(const ExportOptions& options);

}  // namespace heaplight::cli
