// Starts a command under a keeper. This is all that knows Boost.Process.
#pragma once

#include <sys/types.h>

#include "runners/process/child.h"

namespace heaplight::runners {

/// All are above the standard three, or -1.
struct LaunchDescriptors {
  int keeper_line = -1;
  int output_reader = -1;
  int output_writer = -1;  ///< Without one, the child shares Heaplight's terminal.
};

/// Returns the id of the keeper, which the caller must reap. Throws UserError if the command cannot start.
pid_t launch(const Command& command, const LaunchDescriptors& descriptors);

}  // namespace heaplight::runners
