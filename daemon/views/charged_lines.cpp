#include "daemon/views/charged_lines.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

namespace heaplight::views {

using profile::FrameId;
using profile::index;
using profile::Weight;

std::vector<FrameId> charged_frames(const Selection& selection) {
  const profile::Profile& profile = selection.profile();
  std::vector<FrameId> charged = profile::innermost_user_frames(profile);
  if (std::ranges::any_of(charged, [](FrameId frame) { return frame != FrameId::root; })) return charged;
  for (std::size_t i = 1; i < charged.size(); ++i) charged[i] = profile.stacks[static_cast<profile::StackId>(i)].frame;
  return charged;
}

std::vector<messages::SummaryLine> top_lines(const Selection& selection, const std::vector<Weight>& weights) {
  constexpr std::size_t most_lines = 10;
  const profile::Profile& profile = selection.profile();
  const std::vector<FrameId> charged = charged_frames(selection);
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
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return std::abs(line.second.value); });
  lines.resize(std::min(lines.size(), most_lines));

  std::vector<messages::SummaryLine> rows;
  rows.reserve(lines.size());
  for (const auto& [frame, weight] : lines) {
    const messages::FunctionInfo function = selection.describe(profile.frames[frame].function, frame);
    rows.push_back({function, selection.costs(weight, weight), selection.context().code_at(function.source)});
  }
  return rows;
}

}  // namespace heaplight::views
