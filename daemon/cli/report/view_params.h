// Turns the flags of `report` into what a view takes.
#pragma once

#include "daemon/cli/options.h"
#include "daemon/cli/report/view_choice.h"
#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

/// A tree's parameters include those of every other view. Throws UserError for a column, a thread or a time range that
/// the profile does not have.
messages::TreeParams view_params(const ReportOptions& options, FunctionRole role, const profile::Profile& profile);

}  // namespace heaplight::cli
