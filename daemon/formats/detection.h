// Reads another tool's profile, whose format is told by its content.
#pragma once

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/input.h"

namespace heaplight::formats {

/// Throws UserError for a file that is empty, cut off, damaged, too large or of another kind.
ImportedProfile read_foreign_profile(Input& input);

}  // namespace heaplight::formats
