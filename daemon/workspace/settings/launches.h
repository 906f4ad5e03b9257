// How a test or program is to be built and started, from heaplight.toml and from what the user gave for this run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/workspace/tests.h"
#include "runners/runner.h"

namespace heaplight::workspace {

/// By the settings at or above the request's file. Throws UserError.
runners::Launch launch_for(const runners::TestRequest& request, const LaunchChoice& choice);

/// By the settings at or above the current folder. Throws UserError.
runners::ProgramRequest program_request(std::vector<std::string> command, const LaunchChoice& choice);

}  // namespace heaplight::workspace
