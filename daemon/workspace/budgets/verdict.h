// Whether a run keeps its limits.
#pragma once

#include <vector>

#include "daemon/workspace/budgets/budget_settings.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

struct Verdict {
  std::vector<messages::Overrun> overruns;
  /// One for each limit that the run can show neither to be kept nor to be broken.
  std::vector<messages::Note> doubts;
};

Verdict judge(const messages::RunInfo& run, const std::vector<const Limit*>& limits);

/// Null if there is no total of that kind.
const messages::MetricTotal* total_for(const LimitKind& kind, const std::vector<messages::MetricTotal>& totals);

}  // namespace heaplight::workspace
