// The commands that make a run. Each returns the exit status.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

inline constexpr int failed_test_status = 1;
inline constexpr int error_status = 2;

int execute(const TestOptions& options);
/// The status is the program's own.
int execute(const RunOptions& options);
/// Ctrl-C is how it is meant to end, so that is a success.
int execute(const AttachOptions& options);

}  // namespace heaplight::cli
