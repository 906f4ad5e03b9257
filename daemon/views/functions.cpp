#include "daemon/views/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_map>

#include "daemon/views/process_stacks.h"
#include "daemon/views/sums.h"
#include "daemon/views/tree_rows.h"

namespace heaplight::views {
namespace {

using messages::RowKind;
using profile::FunctionId;
using profile::index;
using profile::StackId;

class ProcessNodes {
 public:
  struct Node : Sum {
    std::uint32_t entry = 0;
  };

  explicit ProcessNodes(const Selection& selection) : selection_(selection) {
    const ProcessStacks split(selection);
    const profile::CallTree& tree = split.tree();
    functions_ = sum_by_function(selection.profile(), tree);
    selection.context().throw_if_cancelled();
    std::vector<std::uint32_t> entry_of_stack(tree.shown().stacks.size());
    function_entries_.resize(functions_.size());
    for (const ProcessStacks::Process& process : split.processes()) {
      add_process(process);
      for (std::size_t i = process.first_stack; i < process.end_stack; ++i) {
        entry_of_stack[i] = entry_of(tree.function_of(static_cast<StackId>(i)));
      }
    }
    add_up(tree, entry_of_stack);
    link_children();
  }

  [[nodiscard]] std::vector<Node> roots() const { return children({}); }
  [[nodiscard]] std::vector<Node> children(const Node& node) const {
    std::vector<Node> nodes;
    for (const std::uint32_t child : entries_[node.entry].children) nodes.push_back({sums_[child], child});
    std::ranges::sort(nodes, RowOrder(messages::SortColumn::total, false),
                      [&](const Node& child) { return SortValues(names(child), child.self, child.total); });
    return nodes;
  }
  [[nodiscard]] bool has_children(const Node& node) const { return !entries_[node.entry].children.empty(); }
  [[nodiscard]] const profile::Function& names(const Node& node) const { return *entries_[node.entry].names; }
  [[nodiscard]] bool opens_by_itself(const Node& node, bool /*is_on_heaviest_path*/) const {
    return entries_[node.entry].kind == RowKind::process || selection_.has_filter();
  }
  [[nodiscard]] messages::TreeRow describe(const Node& node) const {
    const Entry& entry = entries_[node.entry];
    messages::TreeRow row{selection_.describe(entry.function, functions_[index(entry.function)].frame)};
    row.key = entry.names->key;
    row.name = entry.names->name;
    row.label = entry.names->label;
    row.full_name = entry.names->full_name;
    row.module = entry.names->module;
    row.is_match = selection_.matches(entry.function);
    row.kind = entry.kind;
    return row;
  }

 private:
  struct Entry {
    RowKind kind{};
    std::uint32_t parent = 0;
    const profile::Function* names = nullptr;
    FunctionId function{};
    std::vector<std::uint32_t> children;
  };

  /// A stack is in a function, in that function's module, and in that module's process.
  void add_up(const profile::CallTree& tree, const std::vector<std::uint32_t>& entry_of_stack) {
    const std::size_t count = entries_.size();
    std::vector<std::uint32_t> parents(count);
    std::ranges::transform(entries_, parents.begin(), &Entry::parent);
    const auto function_of = [&](StackId stack) { return entry_of_stack[index(stack)]; };
    const auto module_of = [&](StackId stack) { return parents[function_of(stack)]; };
    const profile::Weights self = tree.self_by(count, function_of);
    const profile::Weights functions =
        tree.total_by(count, function_of, nested_stacks(tree.shown(), count, function_of));
    const profile::Weights modules = tree.total_by(count, module_of, nested_stacks(tree.shown(), count, module_of));
    sums_.resize(count);
    for (std::size_t i = count - 1; i > 0; --i) {
      const RowKind kind = entries_[i].kind;
      sums_[i].self += self[i];
      sums_[i].total = kind == RowKind::function ? functions[i] : kind == RowKind::module ? modules[i] : sums_[i].self;
      sums_[parents[i]].self += sums_[i].self;
    }
  }

  void add_process(const ProcessStacks::Process& process) {
    const std::string name(process.name.empty() ? selection_.profile().title : process.name);
    process_ = add_heading(RowKind::process, 0, fmt::format("process:{}:{}", process.id, process.name), name,
                           process.id == 0 ? name : fmt::format("{} ({})", name, process.id));
    module_entries_ = {};
  }

  std::uint32_t entry_of(FunctionId function) {
    std::uint32_t& entry = function_entries_[index(function)];
    if (entry > process_) return entry;
    const profile::Function& names = selection_.profile().functions[function];
    std::uint32_t& module = module_entries_[names.module];
    if (module == 0) {
      const std::string name = names.module.empty() ? "[no module]" : names.module;
      module = add_heading(RowKind::module, process_, "module:" + names.module, name, name);
      headings_.back().module = names.module;
    }
    entries_.push_back({RowKind::function, module, &names, function});
    return entry = entries_.size() - 1;
  }

  std::uint32_t add_heading(RowKind kind, std::uint32_t parent, const std::string& key, const std::string& name,
                            const std::string& label) {
    headings_.push_back({key, name, label, label});
    entries_.push_back({kind, parent, &headings_.back()});
    return entries_.size() - 1;
  }

  /// Children come after their parents, so going backwards finds the headings that the filter leaves empty.
  void link_children() {
    for (std::size_t i = entries_.size() - 1; i > 0; --i) {
      const Entry& entry = entries_[i];
      const bool is_shown = entry.kind == RowKind::function
                                ? !selection_.has_filter() || selection_.matches(entry.function)
                                : !entry.children.empty();
      if (is_shown && !sums_[i].total.is_zero()) entries_[entry.parent].children.push_back(i);
    }
  }

  const Selection& selection_;
  std::vector<Entry> entries_{1};  ///< The first is the parent of the processes.
  std::deque<profile::Function> headings_;
  std::vector<Sum> sums_;
  std::vector<FunctionSum> functions_;

  // Of the process that was added last. An entry before its own is another process's.
  std::uint32_t process_ = 0;
  std::unordered_map<std::string_view, std::uint32_t> module_entries_;
  std::vector<std::uint32_t> function_entries_;
};

}  // namespace

messages::Tree functions(const profile::Profile& profile, const messages::TreeParams& params, const Context& context) {
  const Selection selection(profile, params.query, context, as_list);
  return TreeRows(ProcessNodes(selection), selection, params).list();
}

}  // namespace heaplight::views
