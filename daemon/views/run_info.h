// What a profile says of itself. Nothing here reads a stack, so it is cheap enough for every notice.
#pragma once

#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// All of RunInfo that the records decide. A profile with no outcome is `incomplete`, and an imported one has
/// no result.
messages::RunInfo run_info(const profile::Profile& profile);

/// Of a benchmark that has ended; 0 for anything else.
std::int64_t operations_of(const profile::Profile& profile);

/// Over the whole run, in the order of its metrics.
std::vector<messages::MetricTotal> metric_totals(const profile::Profile& profile);

/// Throws UserError if the profile has frames, and none of them a source line.
void require_lines(const profile::Profile& profile);

}  // namespace heaplight::views
