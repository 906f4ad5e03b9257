#include "daemon/views/tree.h"

#include <map>
#include <string_view>
#include <utility>

#include "daemon/views/function_lookup.h"
#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

using profile::CallNode;
using profile::CallTree;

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

/// A visible node that waits for its turn.
struct Pending {
  CallNode node;
  std::size_t depth = 0;
  std::int64_t parent_total = 0;
  Choices::Position parent_position = Choices::root;
  bool is_on_heaviest_path = false;
};

messages::Tree visible_rows(const profile::Profile& profile, const Selection& selection, const CallTree& tree,
                            std::vector<CallNode> roots, const messages::TreeParams& params) {
  const Page page(params);
  const Choices choices(params);
  const std::vector<bool> leads_to_match = selection.stacks_that_lead_to_a_match(tree);

  std::vector<Pending> pending;
  const auto push = [&](std::vector<CallNode> siblings, const Pending& shared) {
    for (std::size_t i = siblings.size(); i-- > 0;) {
      pending.push_back(shared);
      pending.back().node = std::move(siblings[i]);
      pending.back().is_on_heaviest_path &= i == 0;
    }
  };
  push(std::move(roots), {.parent_total = selection.metric().total, .is_on_heaviest_path = true});

  messages::Tree result{.metric = selection.metric().name};
  std::vector<profile::FunctionId> path;
  std::size_t row = 0;
  for (; !pending.empty(); ++row) {
    const auto [node, depth, parent_total, parent_position, is_on_heaviest_path] = std::move(pending.back());
    pending.pop_back();
    const Choices::Position position = choices.child(parent_position, profile.functions[node.function].key);
    const bool is_on_the_way = selection.has_filter() ? any_member(node, leads_to_match) : is_on_heaviest_path;
    const bool has_children = tree.has_children(node);
    const bool is_open =
        has_children && choices.is_open(position).value_or(params.expand_all.value_or(false) || is_on_the_way);

    path.resize(depth);
    if (row == page.begin) {
      for (const profile::FunctionId ancestor : path) result.ancestors.push_back(profile.functions[ancestor].key);
    }
    path.push_back(node.function);
    if (row >= page.begin && row < page.end) {
      result.rows.push_back({selection.describe(node.function, tree.heaviest_frame(node)),
                             selection.costs(node.self, node.total), static_cast<std::int64_t>(depth),
                             percent(node.total.value, parent_total), has_children, is_open,
                             selection.matches(node.function)});
    }
    if (is_open) push(tree.children(node), {{}, depth + 1, node.total.value, position, is_on_heaviest_path});
  }
  result.row_count = static_cast<std::int64_t>(row);
  return result;
}

template <class MakeRoot>
messages::Tree function_tree(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                             MakeRoot make_root) {
  messages::Query unfiltered = params.query.value_or(messages::Query());
  unfiltered.filter.reset();
  const Selection selection(profile, unfiltered);
  CallTree calls(profile, selection.weights());
  std::vector<CallNode> roots;
  roots.push_back((calls.*make_root)(find_function(profile, params.function)));
  if (roots.front().members.empty()) roots.clear();
  return visible_rows(profile, selection, calls, std::move(roots), params);
}

}  // namespace

messages::Tree tree(const profile::Profile& profile, const messages::TreeParams& params) {
  const Selection selection(profile, params.query);
  std::vector<profile::Weight> weights = selection.weights();
  if (selection.has_filter()) {
    const std::vector<bool> matches = selection.stacks_that_match();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (!matches[i]) weights[i] = {};
    }
  }
  const CallTree calls(profile, std::move(weights));
  return visible_rows(profile, selection, calls, calls.children(calls.root()), params);
}

messages::Tree callers(const profile::Profile& profile, const messages::FunctionTreeParams& params) {
  return function_tree(profile, params, &CallTree::invert_at);
}

messages::Tree callees(const profile::Profile& profile, const messages::FunctionTreeParams& params) {
  return function_tree(profile, params, &CallTree::merge_callees);
}

}  // namespace heaplight::views
