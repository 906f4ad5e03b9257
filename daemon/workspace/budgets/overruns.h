// Holds a test's profile to its budget in heaplight.toml.
#pragma once

#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// Reads the settings at or above the test's file. Empty for a run that is of no test, or has no budget. Throws
/// UserError for a wrong setting.
std::vector<messages::Overrun> overruns_of(const profile::Profile& profile);

}  // namespace heaplight::workspace
