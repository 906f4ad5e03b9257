// Turns any tree into the rows that are visible: what is open, hidden, hot, and in which order.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/views/rows.h"
#include "daemon/views/selection.h"

namespace heaplight::views {

/// The nodes that the user has opened or closed, as a trie of their ids.
class Choices {
 public:
  using Position = std::size_t;
  static constexpr Position outside = 0;
  static constexpr Position root = 1;

  /// `params` must outlive it.
  explicit Choices(const messages::TreeParams& params) {
    if (params.expanded) add(*params.expanded, true);
    if (params.collapsed) add(*params.collapsed, false);
  }

  [[nodiscard]] Position child(Position parent, std::string_view key) const {
    const auto found = edges_.find({parent, key});
    return found != edges_.end() ? found->second : outside;
  }

  [[nodiscard]] std::optional<bool> is_open(Position position) const { return is_open_[position]; }

 private:
  void add(const std::vector<std::vector<std::string>>& ids, bool is_open) {
    for (const std::vector<std::string>& id : ids) {
      Position position = root;
      for (const std::string& key : id) {
        position = edges_.try_emplace({position, key}, is_open_.size()).first->second;
        if (position == is_open_.size()) is_open_.emplace_back();
      }
      is_open_[position] = is_open;
    }
  }

  std::map<std::pair<Position, std::string_view>, Position> edges_;
  std::vector<std::optional<bool>> is_open_{std::nullopt, std::nullopt};
};

/// `Nodes` has a type `Node` with the weights `self` and `total`, and these functions:
/// - `roots()` and `children(node)`, largest first, and `has_children(node)`;
/// - `names(node)`, a profile::Function that lasts as long as it does;
/// - `opens_by_itself(node, is_on_heaviest_path)`;
/// - `describe(node)`, a TreeRow with all that says what the node is;
/// - if the tree can be large, `rows_below(node, most)`: how many a filter or `expand_all` shows below an open node,
///   or nothing if that is over `most`.
template <class Nodes>
class TreeRows {
 public:
  TreeRows(const Nodes& nodes, const Selection& selection, const messages::TreeParams& params)
      : nodes_(nodes),
        selection_(selection),
        params_(params),
        page_(params),
        choices_(params),
        order_(params.sort.value_or(messages::SortColumn::total), params.ascending),
        least_shown_(params.hide_below_percent.value_or(0) * static_cast<double>(selection.whole()) / 100) {}

  messages::Tree list() {
    tree_.metric = selection_.metric().name;
    if (params_.expand_hot_path || params_.show_hot_path.value_or(false)) find_hot_path();
    push(nodes_.roots(), {.parent_magnitude = selection_.whole(), .is_on_heaviest_path = true, .is_on_hot_path = true});
    while (!pending_.empty()) {
      selection_.context().throw_if_cancelled();
      const Pending next = std::move(pending_.back());
      pending_.pop_back();
      visit(next, tree_.row_count++);
    }
    return std::move(tree_);
  }

 private:
  using Node = typename Nodes::Node;

  /// A visible node that waits for its turn.
  struct Pending {
    Node node;
    std::size_t depth = 0;
    std::int64_t parent_magnitude = 0;
    Choices::Position parent_position = Choices::root;
    bool is_on_heaviest_path = false;
    bool is_on_hot_path = false;  ///< Or on the way to where it starts.
  };

  [[nodiscard]] const std::string& key_of(const Node& node) const { return nodes_.names(node).key; }

  [[nodiscard]] std::vector<Node> shown(std::vector<Node> siblings) const {
    std::erase_if(siblings, [&](const Node& node) {
      return static_cast<double>(std::max(node.total.magnitude, std::abs(node.total.before))) < least_shown_;
    });
    return siblings;
  }

  /// From its start, it takes one step, and goes on while the largest child has at least half of its parent.
  void find_hot_path() {
    std::vector<Node> siblings = shown(nodes_.roots());
    for (const std::string& key : params_.expand_hot_path.value_or(std::vector<std::string>())) {
      const auto found = std::ranges::find_if(siblings, [&](const Node& node) { return key_of(node) == key; });
      if (found == siblings.end()) break;
      hot_path_.push_back(key);
      siblings = shown(nodes_.children(*found));
    }
    hot_start_ = hot_path_.size();
    for (std::int64_t parent = 0; !siblings.empty() && siblings.front().total.magnitude >= parent - parent / 2;) {
      parent = siblings.front().total.magnitude;
      hot_path_.push_back(key_of(siblings.front()));
      siblings = shown(nodes_.children(siblings.front()));
    }
    tree_.hot_path = hot_path_;
  }

  void push(std::vector<Node> largest_first, const Pending& shared) {
    const auto first = std::ssize(pending_);
    for (Node& node : shown(std::move(largest_first))) {
      const bool is_largest = std::ssize(pending_) == first;
      Pending& entry = pending_.emplace_back(shared);
      entry.is_on_heaviest_path &= is_largest;
      entry.is_on_hot_path &= shared.depth < hot_path_.size() && hot_path_[shared.depth] == key_of(node);
      entry.node = std::move(node);
    }
    // The last is taken first.
    std::ranges::sort(pending_.rbegin(), pending_.rend() - first, order_, [&](const Pending& entry) {
      return SortValues(nodes_.names(entry.node), entry.node.self, entry.node.total);
    });
  }

  /// Rows that nobody will see need no order and no weights, only their number.
  bool counts_rows_off_the_page(const Node& node, std::size_t row) {
    if constexpr (requires { nodes_.rows_below(node, row); }) {
      const bool is_past_page = row + 1 >= page_.end;
      const bool opens_by_rule = selection_.has_filter() || params_.expand_all.value_or(false);
      if (!opens_by_rule || least_shown_ > 0 || (!is_past_page && row >= page_.begin)) return false;
      const std::optional<std::size_t> rows =
          nodes_.rows_below(node, is_past_page ? std::numeric_limits<std::size_t>::max() : page_.begin - row - 1);
      tree_.row_count += static_cast<std::int64_t>(rows.value_or(0));
      return rows.has_value();
    }
    return false;
  }

  void visit(const Pending& entry, std::size_t row) {
    const Node& node = entry.node;
    const Choices::Position position = choices_.child(entry.parent_position, key_of(node));
    const bool has_children = least_shown_ > 0 ? !shown(nodes_.children(node)).empty() : nodes_.has_children(node);
    const bool ends_hot_path = entry.is_on_hot_path && entry.depth + 1 == hot_path_.size();
    const bool is_forced_open = params_.expand_hot_path && entry.is_on_hot_path && !ends_hot_path;
    const bool is_open =
        has_children && (is_forced_open ||
                         choices_.is_open(position).value_or(params_.expand_all.value_or(false) ||
                                                             nodes_.opens_by_itself(node, entry.is_on_heaviest_path)));

    path_.resize(entry.depth);
    if (row == page_.begin) tree_.ancestors.assign(path_.begin(), path_.end());
    path_.emplace_back(key_of(node));
    if (ends_hot_path) tree_.hot_row = static_cast<std::int64_t>(row);
    if (row >= page_.begin && row < page_.end) {
      messages::TreeRow& added = tree_.rows.emplace_back(nodes_.describe(node));
      static_cast<messages::Costs&>(added) = selection_.costs(node.self, node.total);
      added.depth = static_cast<std::int64_t>(entry.depth);
      added.percent_of_parent = percent(node.total.value, entry.parent_magnitude);
      added.has_children = has_children;
      added.is_expanded = is_open;
      if (params_.show_hot_path.value_or(false)) added.is_hot = entry.is_on_hot_path && entry.depth + 1 >= hot_start_;
    }
    if (!is_open) return;
    if (position == Choices::outside && !entry.is_on_hot_path && counts_rows_off_the_page(node, row)) return;
    push(nodes_.children(node),
         {{}, entry.depth + 1, node.total.magnitude, position, entry.is_on_heaviest_path, entry.is_on_hot_path});
  }

  const Nodes& nodes_;
  const Selection& selection_;
  const messages::TreeParams& params_;
  Page page_;
  Choices choices_;
  RowOrder order_;
  double least_shown_;
  std::vector<std::string> hot_path_;
  std::size_t hot_start_ = 0;  ///< How many of its keys are the id of the node that it starts from.
  std::vector<Pending> pending_;
  std::vector<std::string_view> path_;
  messages::Tree tree_;
};

}  // namespace heaplight::views
