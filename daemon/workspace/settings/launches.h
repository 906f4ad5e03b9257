// How a test or program is to be built and started, from heaplight.toml and from what the user gave for this run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/workspace/tests.h"
#include "runners/runner.h"

namespace heaplight::workspace {

inline constexpr std::int64_t most_sample_bytes = 1 << 30;

/// With its launch, and its sampling if it has none, by the settings at or above its file. Throws UserError.
runners::TestRequest configured(runners::TestRequest request, const LaunchChoice& choice);

/// By the settings at or above the current folder. Throws UserError.
runners::ProgramRequest program_request(std::vector<std::string> command, const LaunchChoice& choice);

}  // namespace heaplight::workspace
