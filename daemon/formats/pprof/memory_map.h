// The list of modules that follows the samples in pprof's text forms.
#pragma once

#include <string_view>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/lines.h"

namespace heaplight::formats {

bool starts_memory_map(std::string_view line);

/// Reads all the lines that are left, and gives each location the mapping that holds its address.
void read_memory_map(Lines& lines, ImportedProfile& profile);

}  // namespace heaplight::formats
