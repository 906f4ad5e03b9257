// The runner of Go tests and programs.
#pragma once

#include "runners/runner.h"

namespace heaplight::runners::go {

const Runner& runner();

}  // namespace heaplight::runners::go
