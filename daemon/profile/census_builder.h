// The part of the builder that keeps censuses.
#pragma once

#include <cstddef>
#include <span>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

inline constexpr std::size_t most_censuses = 300;

/// `types` is by the number of their records, and the profile's copy has its own ids for them. Every column of that
/// copy is filled. Throws InvalidRecord.
void add_census(Profile& profile, const records::Census& record, std::span<const TypeId> types);

/// Drops the oldest but the first that no later one depends on, and returns the note that says so.
messages::Note drop_old_census(Profile& profile);

}  // namespace heaplight::profile
