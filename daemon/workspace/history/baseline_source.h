// Turns what a user names as a baseline into something to open.
#pragma once

#include <string>

#include "daemon/workspace/profile_source.h"

namespace heaplight::workspace {

/// `previous` and `pinned` are looked up in the history of the test that `run` is a run of. Anything else is a
/// location. Throws UserError if there is no such run.
ProfileSource baseline_source(const std::string& baseline, const ProfileSource& run);

}  // namespace heaplight::workspace
