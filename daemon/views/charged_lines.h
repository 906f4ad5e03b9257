// The user's lines, each charged with what the library code below it allocates.
#pragma once

#include <vector>

#include "daemon/views/selection.h"

namespace heaplight::views {

/// By stack: its innermost frame in the user's code, or the root. If no stack has one, its leaf.
std::vector<profile::FrameId> charged_frames(const Selection& selection);

/// The ten largest, with their text. `weights` is by stack, and goes to `self` and `total` alike.
std::vector<messages::SummaryLine> top_lines(const Selection& selection, const std::vector<profile::Weight>& weights);

}  // namespace heaplight::views
