// How a test ended, from its agent's report and from how the VM did.
#pragma once

#include <optional>

#include "runners/dart/recording/recording.h"
#include "runners/dart/test_order.h"

namespace heaplight::runners::dart {

/// Throws UserError if the file declares no such test.
Verdict judge(const TestRequest& request, const std::optional<TestReport>& report, const Recorded& recorded);

}  // namespace heaplight::runners::dart
