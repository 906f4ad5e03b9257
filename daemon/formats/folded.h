// Folded stacks, as flamegraph.pl and speedscope read them: `root;…;leaf VALUE` on each line.
#pragma once

#include "daemon/formats/byte_sink.h"
#include "daemon/profile/profile.h"

namespace heaplight::formats {

/// Calls `write` with each line. A stack whose value is 0 has no line.
/// In a name, `;` becomes `:` and a control character U+FFFD.
void write_folded(const profile::Profile& profile, const profile::Metric& metric, const ByteSink& write);

}  // namespace heaplight::formats
