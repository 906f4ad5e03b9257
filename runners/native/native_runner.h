// The runner for C and C++: GoogleTest tests of CMake projects, and any dynamically linked program.
#pragma once

#include "runners/runner.h"

namespace heaplight::runners::native {

const Runner& runner();

}  // namespace heaplight::runners::native
