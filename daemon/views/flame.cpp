#include "daemon/views/flame.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "daemon/views/selection.h"
#include "daemon/views/stack_cache.h"

namespace heaplight::views {
namespace {

using profile::CallNode;
using profile::index;

constexpr double default_min_share = 0.001;

/// In a comparison, a block's own part is as wide as in the run where it is wider. Stacks that pass through the same
/// functions are drawn as one, so it is their sums that decide. By stack: how much wider than in this run that makes
/// the stacks up to and with it.
std::vector<std::int64_t> added_widths(const Selection& selection, const profile::CallTree& tree) {
  const auto first_alike = selection.context().stack_cache->first_alike_stacks(selection.profile(), selection.stacks());
  std::vector<std::int64_t> added(first_alike->size());
  for (std::size_t i = 1; i < added.size(); ++i) {
    const profile::Weight self = tree.self(static_cast<profile::StackId>(i));
    added[index((*first_alike)[i])] += std::abs(self.before) - self.magnitude;
  }
  // The first may weigh nothing, and is then in no block.
  for (std::size_t i = 1; i < added.size(); ++i) {
    std::int64_t& shared = added[index((*first_alike)[i])];
    if (shared > 0 && tree.self(static_cast<profile::StackId>(i)).before != 0) added[i] = std::exchange(shared, 0);
  }
  for (std::size_t i = 1; i < added.size(); ++i) added[i] = added[i - 1] + std::max<std::int64_t>(added[i], 0);
  return added;
}

class FlameLayout {
 public:
  FlameLayout(const profile::Profile& profile, const messages::FlameParams& params, const Context& context)
      : selection_(profile, params.query, context),
        tree_(selection_.call_tree()),
        leads_to_match_(selection_.stacks_that_lead_to_a_match(tree_)) {
    flame_.metric = selection_.metric().name;
    if (selection_.compares()) added_widths_ = added_widths(selection_, tree_);
    CallNode zoomed = add_path(params.zoom.value_or(std::vector<std::string>()));
    flame_.zoomed = last_index();
    full_width_ = static_cast<double>(width_of(zoomed));
    narrowest_ = std::max(1.0, params.min_share.value_or(default_min_share) * full_width_);
    add_descendants(zoomed);
    if (selection_.has_filter()) sum_matches();
  }

  messages::Flame take() { return std::move(flame_); }

 private:
  /// A block that waits for its turn.
  struct Pending {
    CallNode node;
    std::int64_t parent = 0;
    std::int64_t start = 0;  ///< In the metric's unit, so that rounding does not add up along a row.
    std::int64_t width = 0;
    std::size_t hidden = 0;  ///< For a remainder, how many siblings it stands for.
    bool hides_match = false;
  };

  [[nodiscard]] std::int64_t last_index() const { return std::ssize(flame_.nodes) - 1; }

  [[nodiscard]] std::int64_t width_of(const CallNode& node) const {
    if (!selection_.compares()) return node.total.magnitude;
    std::int64_t width = node.total.magnitude;
    for (const auto& [stack, weighed] : node.members) {
      width += added_widths_[index(tree_.shown().last_below(stack))];
      if (stack != profile::StackId::root) width -= added_widths_[index(stack) - 1];
    }
    return width;
  }

  messages::FlameNode& add_block(const CallNode& node, std::int64_t parent) {
    messages::FlameNode block{selection_.describe(node.function, tree_.heaviest_frame(node)),
                              selection_.costs(node.self, node.total)};
    block.parent = parent;
    block.depth = parent < 0 ? 0 : flame_.nodes[parent].depth + 1;
    block.width = 1;
    block.percent_of_parent = parent < 0 ? block.percent : percent(block.total, magnitudes_[parent]);
    magnitudes_.push_back(node.total.magnitude);
    block.is_match = selection_.matches(node.function);
    return flame_.nodes.emplace_back(std::move(block));
  }

  /// Adds the root and as much of the path as still exists. Returns the last of them.
  CallNode add_path(const std::vector<std::string>& keys) {
    CallNode node = tree_.root();
    add_block(node, -1);
    for (const std::string& key : keys) {
      std::vector<CallNode> children = tree_.children(node);
      const auto next = std::ranges::find_if(children, [&](const CallNode& child) {
        return width_of(child) > 0 && selection_.profile().functions[child.function].key == key;
      });
      if (next == children.end()) break;
      node = std::move(*next);
      add_block(node, last_index());
    }
    return node;
  }

  void add_descendants(const CallNode& zoomed) {
    push_children(zoomed, 0);
    while (!pending_.empty()) {
      selection_.context().throw_if_cancelled();
      const Pending next = std::move(pending_.back());
      pending_.pop_back();
      messages::FlameNode& block = add_block(next.node, next.parent);
      block.start = static_cast<double>(next.start) / full_width_;
      block.width = static_cast<double>(next.width) / full_width_;
      if (next.hidden == 0) {
        push_children(next.node, next.start);
        continue;
      }
      block.key = "remainder";
      block.name = block.label = block.full_name = fmt::format("{} more", next.hidden);
      block.is_match = next.hides_match;
      block.is_remainder = true;
    }
  }

  /// Queues the children of the block that was added last.
  void push_children(const CallNode& node, std::int64_t start) {
    const auto first = std::ssize(pending_);
    Pending remainder{.parent = last_index()};
    std::vector<CallNode> children = tree_.children(node);
    if (selection_.compares()) {
      std::ranges::stable_sort(children, std::greater(), [&](const CallNode& child) { return width_of(child); });
    }
    for (CallNode& child : children) {
      const std::int64_t value = width_of(child);
      if (static_cast<double>(value) >= narrowest_) {
        pending_.push_back({std::move(child), last_index(), start, value});
        start += value;
      } else if (value > 0) {
        ++remainder.hidden;
        remainder.width += value;
        remainder.node.self += child.self;
        remainder.node.total += child.total;
        remainder.hides_match |= selection_.matches(child.function) || any_member(child, leads_to_match_);
      }
    }
    remainder.start = start;
    if (remainder.hidden > 0) pending_.push_back(std::move(remainder));
    std::reverse(pending_.begin() + first, pending_.end());
  }

  void sum_matches() {
    std::int64_t matched = 0;
    for (std::size_t i = 1; i < tree_.shown().stacks.size(); ++i) {
      const auto stack = static_cast<profile::StackId>(i);
      if (!selection_.matches(tree_.function_of(stack))) continue;
      matched += tree_.total(stack).value;
      i = index(tree_.shown().last_below(stack));
    }
    flame_.matched = matched;
    flame_.matched_percent = percent(matched, selection_.whole());
  }

  Selection selection_;
  profile::CallTree tree_;
  std::vector<bool> leads_to_match_;
  std::vector<std::int64_t> added_widths_;
  double full_width_ = 0;
  double narrowest_ = 0;
  std::vector<Pending> pending_;
  std::vector<std::int64_t> magnitudes_;  ///< Parallel to the nodes.
  messages::Flame flame_;
};

}  // namespace

messages::Flame flame(const profile::Profile& profile, const messages::FlameParams& params, const Context& context) {
  return FlameLayout(profile, params, context).take();
}

}  // namespace heaplight::views
