#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The call graph in DOT. As in pprof, functions under 0.5% and calls under 0.1% are left out, and a dotted edge
/// passes functions that were.
messages::Graph graph(const profile::Profile& profile, const messages::GraphParams& params,
                      const Context& context = {});

}  // namespace heaplight::views
