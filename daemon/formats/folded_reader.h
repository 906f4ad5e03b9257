// Reads folded stacks: `root;…;leaf VALUE` on each line.
#pragma once

#include <optional>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/lines.h"

namespace heaplight::formats {

/// Nothing if most lines are something else. Where only some are, a note counts them.
std::optional<ImportedProfile> read_folded(Lines& lines);

}  // namespace heaplight::formats
