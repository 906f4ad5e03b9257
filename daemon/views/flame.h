#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The blocks that are wide enough to draw, so its size follows the screen and not the profile.
/// In a difference of profiles, a block is as wide as its gains and losses together.
messages::Flame flame(const profile::Profile& profile, const messages::FlameParams& params,
                      const Context& context = {});

}  // namespace heaplight::views
