#include "daemon/views/graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "daemon/views/figures.h"
#include "daemon/views/rows.h"
#include "daemon/views/selection.h"
#include "daemon/views/sums.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using messages::SortColumn;
using profile::index;

constexpr std::int64_t default_node_count = 80;
constexpr double least_node_share = 0.005;
constexpr double least_edge_share = 0.001;
/// Graphviz takes minutes over a dense graph.
constexpr std::size_t most_edges_per_node = 4;

/// One line of a quoted label. Graphviz obeys backslashes and HTML entities in those.
std::string escaped(std::string_view name) {
  constexpr std::size_t longest = 60;
  std::string text;
  for (const char letter : shortened(printable(name), longest)) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
    if (letter == '&') text += "amp;";
  }
  return text;
}

double share_of(std::int64_t part, std::int64_t whole) { return std::abs(percent(part, whole)) / 100; }

/// Half of the places go to the functions that cost most by themselves, which a long chain of callers would
/// otherwise push out.
void prune(std::vector<FunctionSum>& sums, const profile::Profile& profile, std::int64_t whole, std::size_t count) {
  std::erase_if(sums, [&](const FunctionSum& sum) { return share_of(sum.total.magnitude, whole) < least_node_share; });
  const auto sort_from = [&](std::vector<FunctionSum>::iterator first, SortColumn column) {
    std::ranges::sort(first, sums.end(), RowOrder(column, false), [&](const FunctionSum& sum) {
      return SortValues(profile.functions[sum.function], sum.self, sum.total);
    });
  };
  if (sums.size() > count) {
    sort_from(sums.begin(), SortColumn::self);
    sort_from(sums.begin() + static_cast<std::ptrdiff_t>((count + 1) / 2), SortColumn::total);
    sums.resize(count);
  }
  sort_from(sums.begin(), SortColumn::total);
}

class DotWriter {
 public:
  explicit DotWriter(const Selection& selection) : unit_(selection.metric().unit), whole_(selection.whole()) {}

  void add_node(const messages::GraphNode& node, std::int64_t largest_self) {
    std::string label = escaped(node.label) + "\\n";
    if (node.self != 0 && node.self != node.total) label += amount(node.self) + "\\nof ";
    label += (node.self == 0 ? "0 of " : "") + amount(node.total);
    const std::size_t level = heat(node.total);
    text_ += fmt::format(
        "  {0} [id=\"{0}\" class=\"heat{1}{2}\" label=\"{3}\" fontsize={4} color=\"{5}\" fillcolor=\"{6}\"{7}]\n",
        node.id, level, node.is_user ? " user" : "", label,
        10 + std::lround(12 * std::sqrt(share_of(node.self, largest_self))), colour(node.total, 0.9, 0.65),
        colour(node.total, 0.25, 0.96), node.is_user ? " penwidth=2" : "");
  }

  void add_edge(const std::string& from, const std::string& to, const CallSum& call) {
    const std::int64_t value = call.total.value;
    const double share = share_of(value, whole_);
    text_ += fmt::format("  {} -> {} [class=\"heat{}\" label=\" {}{}\" weight={} penwidth={:.1f} color=\"{}\"{}]\n",
                         from, to, heat(value), escaped(value_text(value, unit_)),
                         call.is_inlined ? "\\n (inline)" : "", 1 + std::lround(100 * share), 1 + 5 * share,
                         colour(value, 0.9, 0.65), call.is_indirect ? " style=dotted" : "");
  }

  [[nodiscard]] std::string text() const {
    return "digraph profile {\n"
           "  node [shape=box style=\"filled,rounded\" fontname=\"Helvetica\" margin=\"0.2,0.08\"]\n"
           "  edge [fontname=\"Helvetica\" fontsize=10]\n" +
           text_ + "}\n";
  }

 private:
  [[nodiscard]] std::string amount(std::int64_t value) const {
    return fmt::format("{} ({})", escaped(value_text(value, unit_)), percent_text(percent(value, whole_)));
  }

  [[nodiscard]] std::size_t heat(std::int64_t value) const {
    return std::min(static_cast<std::size_t>(10 * share_of(value, whole_)), std::size_t{9});
  }

  /// Hue, saturation and brightness: from grey to red, or to green for what a difference has lost.
  [[nodiscard]] std::string colour(std::int64_t value, double most_saturation, double brightness) const {
    return fmt::format("{} {:.2f} {}", value < 0 ? 0.33 : 0.03, most_saturation * std::sqrt(share_of(value, whole_)),
                       brightness);
  }

  std::string unit_;
  std::int64_t whole_;
  std::string text_;
};

}  // namespace

messages::Graph graph(const profile::Profile& profile, const messages::GraphParams& params, const Context& context) {
  const std::int64_t node_count = params.node_count.value_or(default_node_count);
  if (node_count < 0) throw UserError("The number of nodes is negative.", "Use 0 or more.");
  // As one node, external code would be the caller and the callee of everything.
  const Selection selection(profile, params.query, context, as_list_of(Compared::nothing));
  const profile::CallTree tree = selection.matching_call_tree();
  // Pruning goes by what the filter leaves, or the graph of a small function would be empty.
  const std::int64_t matched = tree.total(profile::StackId::root).magnitude;
  std::vector<FunctionSum> sums = sum_by_function(selection.profile(), tree);
  context.throw_if_cancelled();
  const auto functions = std::ranges::count_if(sums, [](const FunctionSum& sum) { return sum.total.magnitude > 0; });
  prune(sums, profile, matched, node_count);

  messages::Graph result{.metric = selection.metric().name, .hidden_nodes = functions - std::ssize(sums)};
  std::vector<bool> is_kept(profile.functions.size());
  std::vector<std::string> ids(profile.functions.size());
  std::int64_t largest_self = 0;
  for (const FunctionSum& sum : sums) {
    is_kept[index(sum.function)] = true;
    ids[index(sum.function)] = fmt::format("n{}", result.nodes.size() + 1);
    result.nodes.push_back(
        {selection.describe(sum.function, sum.frame), selection.costs(sum.self, sum.total), ids[index(sum.function)]});
    largest_self = std::max(largest_self, std::abs(sum.self.value));
  }

  DotWriter dot(selection);
  for (const messages::GraphNode& node : result.nodes) dot.add_node(node, largest_self);
  std::vector<bool> has_caller(profile.functions.size());
  std::size_t edges = 0;
  for (const CallSum& call : sum_by_call(selection.profile(), tree, is_kept, is_kept)) {
    const bool is_minor =
        share_of(call.total.magnitude, matched) < least_edge_share || edges >= most_edges_per_node * sums.size();
    // A function keeps its largest caller in any case, so that it does not look like a root.
    if (is_minor && has_caller[index(call.callee)]) continue;
    has_caller[index(call.callee)] = true;
    ++edges;
    dot.add_edge(ids[index(call.caller)], ids[index(call.callee)], call);
  }
  result.dot = dot.text();
  return result;
}

}  // namespace heaplight::views
