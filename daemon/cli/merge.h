// `heaplight merge`: joins profiles into one run file.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const MergeOptions& options);

}  // namespace heaplight::cli
