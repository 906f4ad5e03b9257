// `heaplight view`: shows the panel in a browser.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int execute(const ViewOptions& options);

}  // namespace heaplight::cli
