#include "daemon/views/summary.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

using profile::FrameId;
using profile::index;
using profile::Profile;
using profile::Weight;

constexpr std::size_t most_lines = 10;

std::string label_of(const std::string& metric) {
  constexpr std::pair<std::string_view, std::string_view> labels[] = {
      {"alloc_space", "Allocated bytes"}, {"alloc_objects", "Allocated objects"},
      {"inuse_space", "Bytes in use"},    {"inuse_objects", "Objects in use"},
      {"peak_space", "Peak bytes"},       {"temporary_objects", "Temporary objects"},
  };
  for (const auto& [name, label] : labels) {
    if (name == metric) return std::string(label);
  }
  return metric;
}

std::vector<messages::MetricTotal> totals(const Profile& profile) {
  std::vector<messages::MetricTotal> all;
  all.reserve(profile.metrics.size());
  for (const profile::Metric& metric : profile.metrics) {
    all.push_back({metric.name, label_of(metric.name), metric.unit, metric.total});
  }
  return all;
}

/// By stack: its innermost frame in the user's code, or the root. If no stack has one, its leaf.
std::vector<FrameId> charged_frames(const Profile& profile) {
  std::vector<FrameId> charged(profile.stacks.size());
  for (const bool only_user_code : {true, false}) {
    for (std::size_t i = 1; i < charged.size(); ++i) {
      const profile::Stack& stack = profile.stacks[static_cast<profile::StackId>(i)];
      const bool is_charged = !only_user_code || profile.functions[profile.frames[stack.frame].function].is_user;
      charged[i] = is_charged ? stack.frame : charged[index(stack.parent)];
    }
    if (std::ranges::any_of(charged, [](FrameId frame) { return frame != FrameId::root; })) break;
  }
  return charged;
}

std::vector<messages::SummaryLine> top_lines(const Profile& profile, const Selection& selection,
                                             const std::vector<FrameId>& charged) {
  const std::vector<Weight> weights = selection.weights();
  std::vector<Weight> by_frame(profile.frames.size());
  for (std::size_t i = 0; i < weights.size(); ++i) by_frame[index(charged[i])] += weights[i];

  using Line = std::pair<FrameId, Weight>;
  std::map<std::tuple<profile::FileId, std::uint32_t, profile::FunctionId>, Line> by_line;
  for (std::size_t i = 1; i < by_frame.size(); ++i) {
    const auto id = static_cast<FrameId>(i);
    const profile::Frame& frame = profile.frames[id];
    if (by_frame[i].is_zero() || (selection.has_filter() && !selection.matches(frame.function))) continue;
    by_line.try_emplace({frame.file, frame.line, frame.function}, id, Weight()).first->second.second += by_frame[i];
  }
  std::vector<Line> lines;
  lines.reserve(by_line.size());
  for (const auto& [position, line] : by_line) lines.push_back(line);
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return line.second.value; });
  lines.resize(std::min(lines.size(), most_lines));

  std::vector<messages::SummaryLine> rows;
  rows.reserve(lines.size());
  for (const auto& [frame, weight] : lines) {
    rows.push_back({selection.describe(profile.frames[frame].function, frame), selection.costs(weight, weight)});
  }
  return rows;
}

}  // namespace

messages::Summary summary(const Profile& profile, const messages::ViewParams& params) {
  const std::vector<FrameId> charged = charged_frames(profile);
  messages::Summary result{totals(profile), top_lines(profile, Selection(profile, params.query), charged)};
  messages::Query in_use = params.query.value_or(messages::Query());
  in_use.metric = "inuse_space";
  if (profile.find_metric(*in_use.metric) != nullptr) {
    result.in_use_lines = top_lines(profile, Selection(profile, in_use), charged);
  }
  return result;
}

messages::RunInfo run_info(const Profile& profile) {
  messages::RunInfo info{.title = profile.title,
                         .state = profile.outcome ? messages::RunState::finished : messages::RunState::incomplete,
                         .duration_ms = static_cast<double>(profile.duration_ns) / 1e6,
                         .totals = totals(profile),
                         .test = profile.test,
                         .build = profile.build,
                         .notes = profile.notes};
  if (profile.sample_bytes > 0) info.sample_bytes = static_cast<std::int64_t>(profile.sample_bytes);
  if (!profile.outcome) return info;
  info.result = profile.outcome->result;
  if (profile.outcome->signal != 0) {
    info.signal = profile.outcome->signal;
  } else {
    info.exit_code = profile.outcome->exit_code;
  }
  return info;
}

}  // namespace heaplight::views
