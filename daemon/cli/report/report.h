// `heaplight report`: prints a view to standard output and returns the exit status.
#pragma once

#include <string>

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// What `--view` accepts, with commas between.
std::string view_names();

int execute(const ReportOptions& options);

}  // namespace heaplight::cli
