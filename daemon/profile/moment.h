// A run as it was at an earlier moment, to compare it with itself.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// The baseline of a query that compares the end of its time range with the start.
inline constexpr std::string_view range_start = "range_start";

/// What the first `epoch_count` epochs counted, on one thread if that is given. It has the same ids, and no metric that
/// time does not apply to.
Profile as_of(const Profile& profile, std::size_t epoch_count, std::optional<ThreadId> thread = std::nullopt);

}  // namespace heaplight::profile
