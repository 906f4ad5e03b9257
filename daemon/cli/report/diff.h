// `heaplight diff`: what changed between two profiles.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const DiffOptions& options);

}  // namespace heaplight::cli
