// Reads folded stacks: `root;…;leaf VALUE` on each line.
#pragma once

#include <functional>
#include <optional>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/lines.h"

namespace heaplight::formats {

/// Nothing if most lines are something else. Where only some are, a note counts them.
/// `is_foreign` is asked at each line. If it says so, the result is nothing, and `lines` stays at that line.
std::optional<ImportedProfile> read_folded(Lines& lines, const std::function<bool()>& is_foreign);

}  // namespace heaplight::formats
