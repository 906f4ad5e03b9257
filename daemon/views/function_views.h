#pragma once

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

// Each is a view of the function named, or else of those that match the filter, or else of the ten largest.
// Each throws UserError if the function is unknown or ambiguous.

/// Each function between its callers and its callees.
messages::Peek peek(const profile::Profile& profile, const messages::FunctionViewParams& params,
                    const Context& context = {});

/// Costs beside the source, the user's functions first. Throws UserError if the profile has no lines.
messages::Listing source_listing(const profile::Profile& profile, const messages::FunctionViewParams& params,
                                 const Context& context = {});

/// Costs beside the instructions, each run of which follows its line of source. Only instructions have costs.
/// Throws UserError if the profile has no addresses.
messages::Listing disassembly(const profile::Profile& profile, const messages::FunctionViewParams& params,
                              const Context& context = {});

}  // namespace heaplight::views
