// Two runs side by side, as wholes. Every other view compares through its context's baseline.
#pragma once

#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The totals of `profile`, each with that of `baseline` if it knows the metric.
std::vector<messages::MetricTotal> compared_totals(const profile::Profile& profile, const profile::Profile& baseline);

/// Warns of what differs besides the code: the build, the sampling, the warm-up, the number of operations, how the
/// test ended.
std::vector<messages::Note> comparison_notes(const profile::Profile& profile, const profile::Profile& baseline);

/// Whether its notes say that a benchmark was repeated more or less often, which changes every total.
bool differs_in_operations(const messages::Baseline& baseline);

}  // namespace heaplight::views
