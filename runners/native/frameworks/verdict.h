// Decides how a test ended. The exit status alone cannot tell: a skip, an empty filter and exit(0) all give 0.
#pragma once

#include <optional>

#include "runners/native/frameworks/report.h"
#include "runners/native/recording/recording.h"

namespace heaplight::runners::native {

/// For a test behind a wrapper, since a shell tells of its child's signal by its own exit status.
Recorded with_wrapped_signal(Recorded recorded);

Verdict judge(const Recorded& recorded, const std::optional<Report>& report, const agent::TestOrder& order);

}  // namespace heaplight::runners::native
