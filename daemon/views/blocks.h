#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// What was allocated, by type. Throws UserError if the run does not know types.
messages::TypeList type_list(const profile::Profile& profile, const messages::MethodsParams& params,
                             const Context& context = {});

/// What was allocated, by size: the blocks in use for a metric of those, and otherwise all. With a filter, those of
/// the stacks that match. Throws UserError if the run does not know sizes.
messages::Sizes sizes(const profile::Profile& profile, const messages::SizesParams& params,
                      const Context& context = {});

}  // namespace heaplight::views
