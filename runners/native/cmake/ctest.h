// Learns from CTest how a project runs a test executable.
#pragma once

#include <vector>

#include "runners/native/cmake/build_folder.h"
#include "runners/native/test_program.h"

namespace heaplight::runners::native::cmake {

/// At least one: an executable that CTest does not know runs in its target's binary folder.
std::vector<Invocation> invocations_of(const Executable& executable, const BuildFolder& build, RunHost& host);

}  // namespace heaplight::runners::native::cmake
