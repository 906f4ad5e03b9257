// The commands that only read: each prints to standard output and returns the exit status.
#pragma once

#include <string>

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// What `--view` accepts, with commas between.
std::string view_names();

int execute(const ReportOptions& options);
int execute(const ExportOptions& options);
int execute(const ListOptions& options);

}  // namespace heaplight::cli
