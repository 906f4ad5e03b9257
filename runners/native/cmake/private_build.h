// Heaplight's own build of a project, for when the user has none with debug information.
#pragma once

#include "runners/native/cmake/build_folder.h"
#include "runners/native/cmake/candidates.h"

namespace heaplight::runners::native::cmake {

/// It has the toolchain and options of `origin`, and is configured anew when those have changed.
BuildFolder open_private_build(const Candidate& origin, RunHost& host);

}  // namespace heaplight::runners::native::cmake
