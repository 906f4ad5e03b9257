// The user's lines, each charged with what the library code below it allocates.
#pragma once

#include <vector>

#include "daemon/views/selection.h"

namespace heaplight::views {

/// By stack: its innermost frame in the user's code, or the root. If no stack has one, its leaf.
std::vector<profile::FrameId> charged_frames(const Selection& selection);

inline constexpr std::size_t most_summary_lines = 10;

/// The ten largest, with their text. What a stack of `tree` weighs by itself goes to `self` and `total` alike.
std::vector<messages::SummaryLine> top_lines(const Selection& selection, const profile::CallTree& tree);

/// Those that differ from the baseline, the largest change first, whatever its sign. A line that no longer allocates
/// is among them, and a function's removed lines are one row with no source.
std::vector<messages::SummaryLine> changed_lines(const Selection& selection, std::size_t most_lines);

}  // namespace heaplight::views
