#include "daemon/views/charged_lines.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <tuple>

namespace heaplight::views {

using profile::FrameId;
using profile::index;
using profile::Weight;

namespace {

struct Line {
  FrameId frame{};
  Weight weight;
};

/// In the order of the source.
std::vector<Line> lines_of(const Selection& selection, const profile::CallTree& tree) {
  const profile::Profile& profile = selection.profile();
  const std::vector<FrameId> charged = charged_frames(selection);
  const profile::Weights by_frame =
      tree.self_by(profile.frames.size(), [&](profile::StackId stack) { return index(charged[index(stack)]); });

  std::map<std::tuple<profile::FileId, std::uint32_t, profile::FunctionId>, Line> by_line;
  for (std::size_t i = 1; i < by_frame.size(); ++i) {
    const auto id = static_cast<FrameId>(i);
    const profile::Frame& frame = profile.frames[id];
    if (by_frame[i].is_zero() || (selection.has_filter() && !selection.matches(frame.function))) continue;
    const profile::FileId file = frame.line == 0 ? profile::FileId::unknown : frame.file;
    by_line.try_emplace({file, frame.line, frame.function}, Line{id}).first->second.weight += by_frame[i];
  }
  std::vector<Line> lines;
  lines.reserve(by_line.size());
  for (const auto& [position, line] : by_line) lines.push_back(line);
  return lines;
}

std::vector<messages::SummaryLine> described(const Selection& selection, std::span<const Line> lines,
                                             std::size_t most_lines) {
  std::vector<messages::SummaryLine> rows;
  for (const auto& [frame, weight] : lines.first(std::min(lines.size(), most_lines))) {
    const messages::FunctionInfo function = selection.describe(selection.profile().frames[frame].function, frame);
    rows.push_back({function, selection.costs(weight, weight), selection.context().code_at(function.source)});
  }
  return rows;
}

}  // namespace

std::vector<FrameId> charged_frames(const Selection& selection) {
  const profile::Profile& profile = selection.profile();
  std::vector<FrameId> charged = profile::innermost_user_frames(profile);
  if (std::ranges::any_of(charged, [](FrameId frame) { return frame != FrameId::root; })) return charged;
  for (std::size_t i = 1; i < charged.size(); ++i) charged[i] = profile.stacks[static_cast<profile::StackId>(i)].frame;
  return charged;
}

std::vector<messages::SummaryLine> top_lines(const Selection& selection, const profile::CallTree& tree) {
  std::vector<Line> lines = lines_of(selection, tree);
  std::erase_if(lines, [](const Line& line) {
    return line.weight.value == 0 && line.weight.bytes == 0 && line.weight.objects == 0;
  });
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return std::abs(line.weight.value); });
  return described(selection, lines, most_summary_lines);
}

std::vector<messages::SummaryLine> changed_lines(const Selection& selection, std::size_t most_lines) {
  if (!selection.compares()) return {};
  std::vector<Line> lines = lines_of(selection, selection.call_tree());
  std::erase_if(lines, [](const Line& line) { return line.weight.change() == 0; });
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return std::abs(line.weight.change()); });
  return described(selection, lines, most_lines);
}

}  // namespace heaplight::views
