// `heaplight history`: lists the stored runs of a test, and pins one.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const HistoryOptions& options);

}  // namespace heaplight::cli
