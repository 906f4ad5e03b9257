// Finds a baseline's functions in a later run, though a rebuild or an edit has changed their names.
#pragma once

#include <optional>
#include <vector>

#include "daemon/profile/baseline/place_match.h"

namespace heaplight::profile {

struct FunctionMatch {
  /// For each function of the baseline, that of the profile; nothing if only the baseline has it.
  std::vector<std::optional<FunctionId>> of_baseline;
  /// For each of the profile's, itself, or another that the baseline cannot tell it from.
  std::vector<FunctionId> of_profile;
};

FunctionMatch match_functions(const Profile& profile, const Profile& baseline, const PlaceMatch& places);

}  // namespace heaplight::profile
