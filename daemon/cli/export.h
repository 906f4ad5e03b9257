// `heaplight export`: writes a profile in another tool's format.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const ExportOptions& options);

}  // namespace heaplight::cli
