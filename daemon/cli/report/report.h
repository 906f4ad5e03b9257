// `heaplight report`: prints a view to standard output and returns the exit status.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

int execute(const ReportOptions& options);

}  // namespace heaplight::cli
