// Opens the profiles that a command shows or compares.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/workspace/profile_source.h"

namespace heaplight::cli {

struct ComparedRuns {
  std::shared_ptr<const profile::Profile> profile;
  std::shared_ptr<const profile::Profile> baseline;  ///< Null if none was named.
  std::vector<messages::Note> notes;                 ///< Why the two may not be comparable.
};

/// Folded stacks do not say what they count, so they are taken to be in the other profile's `metric`.
/// Throws UserError.
ComparedRuns open_runs(const workspace::ProfileSource& source, const std::optional<workspace::ProfileSource>& baseline,
                       const std::optional<std::string>& metric);

}  // namespace heaplight::cli
