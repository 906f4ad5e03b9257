// Reads pprof's protobuf form. Samples go straight into a trie, so memory follows the distinct stacks.
#pragma once

#include <string_view>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/input.h"

namespace heaplight::formats {

/// The form has no signature, so this asks whether the first entries are those of a profile.
bool starts_like_pprof(std::string_view start);

ImportedProfile read_pprof(Input& input);

}  // namespace heaplight::formats
