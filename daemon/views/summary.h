#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "daemon/views/run_info.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The totals, the user's lines that account for most, and what to fix. A line is charged with what the library
/// code below it allocates, in `self` and `total` alike. If none of the code is the user's, the lines are the leaves.
messages::Summary summary(const profile::Profile& profile, const messages::ViewParams& params,
                          const Context& context = {});

}  // namespace heaplight::views
