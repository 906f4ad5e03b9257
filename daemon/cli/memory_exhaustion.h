// Makes running out of memory an error like any other.
#pragma once

namespace heaplight::cli {

/// From here on `new` throws OutOfMemory. Where nothing can catch that, as in a destructor, the process says so and
/// exits with `status` instead of aborting.
void explain_memory_exhaustion(int status);

}  // namespace heaplight::cli
