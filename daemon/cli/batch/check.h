// `heaplight check`: holds tests to their budgets, or records them.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const CheckOptions& options);

}  // namespace heaplight::cli
