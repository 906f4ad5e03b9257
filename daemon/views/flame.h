#pragma once

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The blocks that are wide enough to draw, so its size follows the screen and not the profile.
messages::Flame flame(const profile::Profile& profile, const messages::FlameParams& params);

}  // namespace heaplight::views
