#pragma once

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// One row per function. A recursive function counts once in `total`.
/// Numbers sort largest first and names from A to Z, unless the request says which way.
messages::MethodList method_list(const profile::Profile& profile, const messages::MethodsParams& params);

}  // namespace heaplight::views
