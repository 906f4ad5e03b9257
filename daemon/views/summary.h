#pragma once

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The totals, and the user's lines that account for most. A line is charged with what the library code
/// below it allocates, in `self` and `total` alike. If none of the code is the user's, the lines are the leaves.
messages::Summary summary(const profile::Profile& profile, const messages::ViewParams& params);

/// All of RunInfo that the records decide. A profile with no outcome is `incomplete`.
/// It reads no stack, so it is cheap enough for every notice.
messages::RunInfo run_info(const profile::Profile& profile);

}  // namespace heaplight::views
