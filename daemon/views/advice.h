#pragma once

#include <vector>

#include "daemon/views/selection.h"

namespace heaplight::views {

/// What is worth fixing, the most important first. Each piece states what was measured on one of the user's lines,
/// and no line gets two about its allocations. A profile in which nothing stands out gets none.
/// `selection` must show external code, and be the one that `summary.top_lines` came from.
std::vector<messages::Advice> advice(const Selection& selection, const messages::Query& query,
                                     const profile::Profile& recorded, const messages::Summary& summary);

}  // namespace heaplight::views
