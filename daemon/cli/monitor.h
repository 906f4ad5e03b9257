// `heaplight monitor`: prints a line for each poll of a service, then what grew, and returns the exit status.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

int execute(const MonitorOptions& options);

}  // namespace heaplight::cli
