#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The run's gauges and collections on one axis of time. Throws UserError if it ended without any.
messages::Timeline timeline(const profile::Profile& profile, const messages::TimelineParams& params,
                            const Context& context = {});

}  // namespace heaplight::views
