// Turns what a user names as a baseline into something to open.
#pragma once

#include <memory>
#include <string>

#include "daemon/workspace/profile_source.h"

namespace heaplight::workspace {

/// `previous` and `pinned` are looked up in the history of the test that `run` is a run of. Anything else is a
/// location. Throws UserError if there is no such run.
ProfileSource baseline_source(const std::string& baseline, const ProfileSource& run);

/// What the baseline `range_start` stands for: the run at the start of the query's time range, or without one after its
/// first epoch. Throws UserError for a range that ends before it starts.
std::shared_ptr<const profile::Profile> range_start_of(const profile::Profile& run, const messages::Query& query);

}  // namespace heaplight::workspace
