// A pprof profile may name functions at which its stacks are to end, such as those of the allocator.
#pragma once

#include <vector>

#include "daemon/formats/imported_profile.h"

namespace heaplight::formats {

/// For each function, whether it is one of those. An expression that cannot be used drops none, and gets a note.
std::vector<bool> find_dropped_functions(ImportedProfile& profile);

}  // namespace heaplight::formats
