#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// Processes, their modules and their functions. A module's total counts each stack that passes it once.
/// With a filter, it holds the functions that match, and opens their modules.
messages::Tree functions(const profile::Profile& profile, const messages::TreeParams& params,
                         const Context& context = {});

}  // namespace heaplight::views
