// Reads pprof's legacy text forms: the heap profiles of Go and gperftools, Go's counts of goroutines and threads,
// and `threadz`.
#pragma once

#include <optional>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/lines.h"

namespace heaplight::formats {

/// Nothing, and no line read, unless the present line starts one of these forms.
std::optional<ImportedProfile> read_pprof_text(Lines& lines);

}  // namespace heaplight::formats
