// `heaplight list`: prints the tests in source text, or those that their framework knows.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const ListOptions& options);

}  // namespace heaplight::cli
