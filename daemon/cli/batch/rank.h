// `heaplight test --all`: profiles the tests of a file or folder, and lists them by what they allocate.
#pragma once

#include "daemon/cli/options.h"

namespace heaplight::cli {

/// Returns the exit status.
int rank(const TestOptions& options);

}  // namespace heaplight::cli
