#include "daemon/views/marks/places.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

using profile::CallNode;
using profile::FunctionId;
using profile::Profile;

struct Span {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// A profile knows where a function starts and where it calls, but not where it ends. Indentation tells that in
/// any language.
std::uint32_t last_line_of(Span known, const std::vector<std::string>& lines) {
  if (known.last > lines.size()) return known.last;
  const std::size_t outer = lines[known.first - 1].find_first_not_of(" \t");
  std::uint32_t last = known.last;
  for (std::uint32_t line = last + 1; line <= lines.size(); ++line) {
    const std::size_t indent = lines[line - 1].find_first_not_of(" \t");
    if (indent == std::string::npos || lines[line - 1][indent] == '#') continue;
    if (indent <= outer) return indent == outer && lines[line - 1][indent] == '}' ? line : last;
    last = line;
  }
  return last;
}

/// By the line on which they start, innermost first.
std::map<std::uint32_t, std::set<FunctionId>, std::greater<>> functions_around(const Profile& profile,
                                                                               const Cursor& cursor) {
  std::map<FunctionId, Span> spans;
  const auto widen = [&](FunctionId function, std::uint32_t line_then) {
    const std::uint32_t line = cursor.line_now(line_then);
    if (line == 0) return;
    Span& span = spans.try_emplace(function, Span{line, line}).first->second;
    span = {std::min(span.first, line), std::max(span.last, line)};
  };
  for (std::size_t i = 0; i < profile.frames.size(); ++i) {
    const profile::Frame& frame = profile.frames[static_cast<profile::FrameId>(i)];
    if (frame.file != cursor.file) continue;
    widen(frame.function, frame.line);
    const profile::Function& function = profile.functions[frame.function];
    if (function.file == cursor.file) widen(frame.function, function.line);
  }
  std::map<std::uint32_t, std::set<FunctionId>, std::greater<>> around;
  for (const auto& [function, span] : spans) {
    if (span.first <= cursor.line && cursor.line <= last_line_of(span, cursor.lines))
      around[span.first].insert(function);
  }
  return around;
}

std::optional<messages::FunctionPlace> widest_node(const Selection& selection, const profile::CallTree& tree,
                                                   const std::set<FunctionId>& functions) {
  std::optional<messages::FunctionPlace> widest;
  std::int64_t width = 0;
  std::vector<std::string> path;
  std::vector<std::pair<CallNode, std::size_t>> pending;
  for (pending.emplace_back(tree.root(), 0); !pending.empty();) {
    const auto [node, depth] = std::move(pending.back());
    pending.pop_back();
    if (node.total.magnitude <= width) continue;
    path.resize(depth);
    if (depth > 0) path.back() = selection.profile().functions[node.function].key;
    if (functions.contains(node.function)) {
      width = node.total.magnitude;
      widest = {selection.describe(node.function, tree.heaviest_frame(node)), "", path};
      continue;
    }
    std::vector<CallNode> children = tree.children(node);
    std::ranges::reverse(children);
    for (CallNode& child : children) pending.emplace_back(std::move(child), depth + 1);
  }
  return widest;
}

}  // namespace

std::optional<messages::FunctionPlace> locate(const Profile& profile, const Cursor& cursor,
                                              const std::optional<messages::Query>& query) {
  const Context context;
  const Selection selection(profile, query, context);
  const profile::CallTree tree = selection.call_tree();
  for (const auto& [first_line, functions] : functions_around(profile, cursor)) {
    if (auto place = widest_node(selection, tree, functions)) return place;
  }
  return std::nullopt;
}

std::vector<messages::SourceLine> node_lines(const Profile& profile, const messages::NodeParams& params,
                                             const Context& context) {
  constexpr std::size_t most_lines = 100;
  const Selection selection(profile, params.query, context);
  const Profile& shown = selection.profile();
  const profile::CallTree tree = selection.call_tree();
  CallNode node = tree.root();
  for (const std::string& key : params.path) {
    std::vector<CallNode> children = tree.children(node);
    const auto next =
        std::ranges::find(children, key, [&](const CallNode& child) { return shown.functions[child.function].key; });
    if (next == children.end()) return {};
    node = std::move(*next);
  }

  using Place = std::pair<profile::FileId, std::uint32_t>;
  std::map<Place, std::int64_t> by_line;
  const std::vector<profile::FrameId> users = profile::innermost_user_frames(shown);
  for (const CallNode::Member& member : node.members) {
    const profile::Frame& frame = shown.frames[users[profile::index(member.stack)]];
    const std::int64_t value = tree.total(member.weighed).magnitude;
    if (frame.file != profile::FileId::unknown && frame.line > 0 && value > 0)
      by_line[{frame.file, frame.line}] += value;
  }
  std::vector<std::pair<Place, std::int64_t>> places(by_line.begin(), by_line.end());
  std::ranges::stable_sort(places, std::greater(), [](const auto& place) { return place.second; });
  places.resize(std::min(places.size(), most_lines));
  std::vector<messages::SourceLine> lines;
  lines.reserve(places.size());
  for (const auto& [place, value] : places) lines.push_back({shown.files[place.first], place.second});
  return lines;
}

}  // namespace heaplight::views
