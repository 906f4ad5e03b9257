// The runner of .NET tests and programs.
#pragma once

#include "runners/runner.h"

namespace heaplight::runners::dotnet {

const Runner& runner();

}  // namespace heaplight::runners::dotnet
