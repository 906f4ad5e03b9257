// Finds what a query or a person names in a profile. Each throws UserError if the profile has no such thing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::views {

/// Each end snaps to the nearest end of an epoch, but a range within the run holds at least one.
profile::EpochRange find_epochs(const profile::Profile& profile, std::optional<double> from_ms,
                                std::optional<double> to_ms);

/// By key or name, or else by label.
profile::TypeId find_type(const profile::Profile& profile, const std::string& wanted);

/// By the system's number for it, or else by name, which only one thread may have.
profile::ThreadId find_thread(const profile::Profile& profile, const std::string& wanted);

/// The first thousand.
std::vector<messages::ThreadInfo> thread_list(const profile::Profile& profile);

void require_types(const profile::Profile& profile);
/// `id` is from the run's list of threads; none is fine.
void require_thread(const profile::Profile& profile, std::optional<std::int64_t> id);

}  // namespace heaplight::views
