// The garbage collections of a run, as a table and as bars on the timeline.
#pragma once

#include <vector>

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// Those that reach into the query's time range, with the types of the selected one, or of the first if that is not
/// among them. Throws UserError if the profile knows of no collector.
messages::CollectionList collections(const profile::Profile& profile, const messages::CollectionsParams& params,
                                     const Context& context = {});

/// Those that reach into the stretch, in order of time. At most `most_bars`, of which no two overlap.
std::vector<messages::TimelineCollection> collection_bars(const profile::Profile& profile, double from_ms, double to_ms,
                                                          std::int64_t most_bars);

}  // namespace heaplight::views
