// The part of the builder that keeps what lies along the timeline: gauges, marks and collections.
// Each function that takes a record throws InvalidRecord.
#pragma once

#include <cstddef>

#include "daemon/profile/profile.h"

namespace heaplight::records {
class Collections;
class Gauges;
class Mark;
}  // namespace heaplight::records

namespace heaplight::profile {

/// They take about 250 bytes each.
inline constexpr std::size_t most_collections = 1'000'000;

void add_gauges(Profile& profile, const records::Gauges& record);
void add_mark(Profile& profile, const records::Mark& record);
void add_collections(Profile& profile, const records::Collections& record);

/// Keeps half of `most_collections`, and returns the note that says so.
messages::Note drop_old_collections(Collections& collections);

}  // namespace heaplight::profile
