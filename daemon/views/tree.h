// The three trees that are shown as rows. A node that is closed costs nothing, however much is below it.
#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// From the outermost functions down, or inverted, from those that allocate up. With a filter, only the stacks that
/// match.
messages::Tree tree(const profile::Profile& profile, const messages::TreeParams& params, const Context& context = {});

/// From a function's innermost calls up to the roots. Each row has what the function allocated by way of that row.
/// Throws UserError if the function is unknown or ambiguous.
messages::Tree callers(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                       const Context& context = {});

/// What a function calls, merged over all its callers. Throws as `callers` does.
messages::Tree callees(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                       const Context& context = {});

}  // namespace heaplight::views
