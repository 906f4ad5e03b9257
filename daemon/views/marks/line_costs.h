// What each of the user's lines costs, with the library code below it: all that the marks in an editor say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// A type or a caller, with its part of a line's cost.
struct Share {
  std::string label;
  std::optional<messages::SourceLine> source;
  std::int64_t value = 0;
};

/// A sentence, and the steps that lead to it.
struct LineRemark {
  std::string text;
  std::vector<std::string> details;
};

struct LineCost {
  /// Parallel to the run's totals.
  std::vector<std::int64_t> values;
  /// In the marked metric, as are the shares. Absent when there is nothing to compare with.
  std::optional<std::int64_t> baseline_value;
  /// The few largest.
  std::vector<Share> types;
  std::vector<Share> callers;
  /// The user's frames of the stack that lost most here, from this line outwards.
  std::vector<Share> lost_stack;
  /// What the runner has to say of the line, and then of the calls into which it was inlined.
  std::vector<LineRemark> remarks;
};

/// By line.
using FileCosts = std::map<std::uint32_t, LineCost>;

/// By path. A file whose functions only call others is there too, with no lines.
std::map<std::string, FileCosts> line_costs(const profile::Profile& profile);

/// The index of the metric that marks show: allocated bytes, or else the default.
std::size_t marked_metric(const std::vector<messages::MetricTotal>& totals);

}  // namespace heaplight::views
