// Puts a run and its baseline into one profile, so that a view which adds things up compares them by the way.
#pragma once

#include "daemon/profile/baseline/place_match.h"
#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// Every id of `profile` stays valid, and so do its values. The baseline's sites follow its own, in their order and
/// with no values. Their stacks are apart from the profile's, but name its functions, lines, types and processes
/// wherever it has them. A frame whose line was removed has line 0.
Profile joined_profile(const Profile& profile, const Profile& baseline, const HashesOnDisk& on_disk = {});

}  // namespace heaplight::profile
