// Folded stacks, as flamegraph.pl and speedscope read them: `root;…;leaf VALUE` on each line.
#pragma once

#include <functional>
#include <string_view>

#include "daemon/profile/profile.h"

namespace heaplight::formats {

/// Calls `write` with each line, so that the whole text is never in memory. A stack whose value is 0 has no line.
/// In a name, `;` becomes `:` and a control character U+FFFD.
void write_folded(const profile::Profile& profile, const profile::Metric& metric,
                  const std::function<void(std::string_view)>& write);

}  // namespace heaplight::formats
