#include "daemon/views/tree.h"

#include <utility>

#include "daemon/views/function_lookup.h"
#include "daemon/views/node_counter.h"
#include "daemon/views/tree_rows.h"

namespace heaplight::views {
namespace {

using profile::CallNode;
using profile::CallTree;

class CallNodes {
 public:
  using Node = CallNode;

  /// `leads_to_match` is by stack: whether there is a match among the rows below it.
  CallNodes(const Selection& selection, const CallTree& tree, std::vector<CallNode> roots,
            std::vector<bool> leads_to_match, bool opens_all)
      : selection_(selection),
        tree_(tree),
        roots_(std::move(roots)),
        leads_to_match_(std::move(leads_to_match)),
        counter_(tree, opens_all ? nullptr : &leads_to_match_) {}
  CallNodes(const CallNodes&) = delete;
  CallNodes& operator=(const CallNodes&) = delete;

  [[nodiscard]] std::vector<CallNode> roots() const { return roots_; }
  [[nodiscard]] std::vector<CallNode> children(const CallNode& node) const { return tree_.children(node); }
  [[nodiscard]] bool has_children(const CallNode& node) const { return tree_.has_children(node); }
  [[nodiscard]] const profile::Function& names(const CallNode& node) const {
    return selection_.profile().functions[node.function];
  }
  [[nodiscard]] bool opens_by_itself(const CallNode& node, bool is_on_heaviest_path) const {
    return selection_.has_filter() ? any_member(node, leads_to_match_) : is_on_heaviest_path;
  }
  [[nodiscard]] std::optional<std::size_t> rows_below(const CallNode& node, std::size_t most) const {
    return counter_.count_below(node, most);
  }
  [[nodiscard]] messages::TreeRow describe(const CallNode& node) const {
    messages::TreeRow row{selection_.describe(node.function, tree_.heaviest_frame(node))};
    row.is_match = selection_.matches(node.function);
    return row;
  }

 private:
  const Selection& selection_;
  const CallTree& tree_;
  std::vector<CallNode> roots_;
  std::vector<bool> leads_to_match_;
  mutable NodeCounter counter_;
};

Presentation presentation_of(const messages::TreeParams& params) {
  return {.folds_recursion = params.fold_recursion.value_or(false)};
}

std::vector<bool> stacks_with_a_matching_caller(const Selection& selection) {
  const std::vector<bool> matches = selection.stacks_that_match();
  std::vector<bool> marks(matches.size());
  for (std::size_t i = 1; selection.has_filter() && i < marks.size(); ++i) {
    marks[i] = matches[profile::index(selection.profile().stacks[static_cast<profile::StackId>(i)].parent)];
  }
  return marks;
}

template <class MakeRoot>
messages::Tree function_tree(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                             const Context& context, MakeRoot make_root) {
  messages::Query unfiltered = params.query.value_or(messages::Query());
  unfiltered.filter.reset();
  const Selection selection(profile, unfiltered, context, presentation_of(params));
  CallTree calls = selection.call_tree();
  std::vector<CallNode> roots;
  roots.push_back((calls.*make_root)(find_function(selection.profile(), params.function)));
  if (roots.front().members.empty()) roots.clear();
  return TreeRows(CallNodes(selection, calls, std::move(roots), {}, true), selection, params).list();
}

}  // namespace

messages::Tree tree(const profile::Profile& profile, const messages::TreeParams& params, const Context& context) {
  const Selection selection(profile, params.query, context, presentation_of(params));
  CallTree calls = selection.matching_call_tree();
  const bool opens_all = params.expand_all.value_or(false);
  const CallNodes nodes =
      params.invert.value_or(false)
          ? CallNodes(selection, calls, calls.invert(), stacks_with_a_matching_caller(selection), opens_all)
          : CallNodes(selection, calls, calls.children(calls.root()), selection.stacks_that_lead_to_a_match(calls),
                      opens_all);
  return TreeRows(nodes, selection, params).list();
}

messages::Tree callers(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                       const Context& context) {
  return function_tree(profile, params, context, &CallTree::invert_at);
}

messages::Tree callees(const profile::Profile& profile, const messages::FunctionTreeParams& params,
                       const Context& context) {
  return function_tree(profile, params, context, &CallTree::merge_callees);
}

}  // namespace heaplight::views
