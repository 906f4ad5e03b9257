// How a test ended, from its framework's results and its process's exit status.
#pragma once

#include <string>

#include "runners/dotnet/recording/recording.h"
#include "runners/dotnet/testing/test_process.h"

namespace heaplight::runners::dotnet {

Verdict judge(const Transcript& transcript, const Recorded& recorded);

/// Each case's result and output, for the user to read.
std::string describe_results(const Transcript& transcript);

}  // namespace heaplight::runners::dotnet
