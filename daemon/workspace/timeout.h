// Holds a run to its timeout, whichever runner makes it.
#pragma once

#include <chrono>
#include <functional>

#include "runners/runner.h"

namespace heaplight::workspace {

/// Calls `profile_with` on a host that stops the run `timeout` after its header, or never for 0.
/// A run that was stopped so keeps its profile, gets a note, and has failed.
void run_within(std::chrono::milliseconds timeout, runners::RunHost& host,
                const std::function<void(runners::RunHost&)>& profile_with);

}  // namespace heaplight::workspace
