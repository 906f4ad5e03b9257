// The part of the builder that keeps what lies along the timeline: gauges, marks and collections.
// Each function that takes a record throws InvalidRecord.
#pragma once

#include <cstddef>
#include <span>

#include "daemon/profile/profile.h"

namespace heaplight::records {
class Collections;
class Gauges;
class Mark;
}  // namespace heaplight::records

namespace heaplight::profile {

/// They take about 250 bytes each.
inline constexpr std::size_t most_collections = 1'000'000;
/// Over all collections. They take 24 bytes each.
inline constexpr std::size_t most_type_shares = 4'000'000;

void add_gauges(Profile& profile, const records::Gauges& record);
void add_mark(Profile& profile, const records::Mark& record);
/// `types` is by the number of their records.
void add_collections(Profile& profile, const records::Collections& record, std::span<const TypeId> types);

bool are_too_many(const Collections& collections);
/// Keeps as many as fit within half of each limit, and returns the note that says so.
messages::Note drop_old_collections(Collections& collections);

}  // namespace heaplight::profile
