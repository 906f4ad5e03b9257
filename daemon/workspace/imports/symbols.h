// Gives the frames of an imported profile the names that it lacks.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "daemon/formats/imported_profile.h"

namespace heaplight::workspace {

/// Looks addresses up in `binary`, and in each module that is on this machine with the recorded build id, and
/// demangles names. Throws UserError if `binary` cannot be read or is of another build.
void symbolize(formats::ImportedProfile& profile, const std::optional<std::string>& binary,
               const std::stop_token& stop);

}  // namespace heaplight::workspace
