// The runner of Dart tests and programs.
#pragma once

#include "runners/runner.h"

namespace heaplight::runners::dart {

const Runner& runner();

}  // namespace heaplight::runners::dart
