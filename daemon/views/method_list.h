// The flat tables. With Just My Code, what library code allocates is charged to the user's code that called it.
#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// One row per function. A recursive function counts once in `total`.
messages::MethodList method_list(const profile::Profile& profile, const messages::MethodsParams& params,
                                 const Context& context = {});

/// One row per source line, and one for each function that has none. The filter also looks at file names.
/// Throws UserError if the profile has no lines at all.
messages::LineList line_list(const profile::Profile& profile, const messages::MethodsParams& params,
                             const Context& context = {});

}  // namespace heaplight::views
