#include "daemon/views/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <string_view>
#include <unordered_map>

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

  explicit ProcessNodes(const Selection& selection) : selection_(selection), split_(selection.profile()) {
    split_by_process();
    const profile::CallTree tree(split_, std::move(weights_));
    functions_ = sum_by_function(split_, tree);
    selection.context().throw_if_cancelled();
    sums_.resize(entries_.size());
    // A stack is in a function, in that function's module, and in that module's process.
    for (const RowKind kind : {RowKind::function, RowKind::module, RowKind::process}) {
      const std::vector<Sum> sums = sum_by_group(tree, entry_of_stack_, entries_.size());
      for (std::size_t i = 1; i < entries_.size(); ++i) {
        if (entries_[i].kind == kind) sums_[i] = sums[i];
      }
      for (std::uint32_t& entry : entry_of_stack_) entry = entries_[entry].parent;
    }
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

  /// Gives each process a copy of only the stacks that it has, so that many processes cost no more than their data.
  void split_by_process() {
    const profile::Profile& shown = selection_.profile();
    std::map<std::pair<std::uint32_t, std::string_view>, std::vector<std::size_t>> sites_by_process;
    for (std::size_t site = 0; site < shown.sites.size(); ++site) {
      const profile::Thread& thread = shown.threads[shown.sites[static_cast<profile::SiteId>(site)].thread];
      if (!selection_.site_weights()[site].is_zero())
        sites_by_process[{thread.process_id, thread.process_name}].push_back(site);
    }
    split_.stacks = {};
    split_.stacks.add(shown.stacks[StackId::root]);
    copies_.resize(shown.stacks.size());
    for (const auto& [process, sites] : sites_by_process) {
      selection_.context().throw_if_cancelled();
      const std::string name(process.second.empty() ? shown.title : process.second);
      process_ = add_heading(RowKind::process, 0, fmt::format("process:{}:{}", process.first, process.second), name,
                             process.first == 0 ? name : fmt::format("{} ({})", name, process.first));
      first_copy_ = split_.stacks.size();
      module_entries_ = {};
      function_entries_ = {};
      for (const std::size_t site : sites) {
        const StackId copy = copy_of(selection_.stack_of(site));
        weights_[index(copy)] += selection_.site_weights()[site];
      }
    }
  }

  StackId copy_of(StackId leaf) {
    const profile::Profile& shown = selection_.profile();
    std::vector<StackId> missing;
    for (StackId stack = leaf; stack != StackId::root && index(copies_[index(stack)]) < first_copy_;
         stack = shown.stacks[stack].parent) {
      missing.push_back(stack);
    }
    for (; !missing.empty(); missing.pop_back()) {
      const auto [parent, frame] = shown.stacks[missing.back()];
      copies_[index(missing.back())] = split_.stacks.add({copies_[index(parent)], frame});
      entry_of_stack_.push_back(entry_of(shown.frames[frame].function));
      weights_.emplace_back();
    }
    return copies_[index(leaf)];
  }

  std::uint32_t entry_of(FunctionId function) {
    std::uint32_t& entry = function_entries_[function];
    if (entry != 0) return entry;
    const profile::Function& names = split_.functions[function];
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
  profile::Profile split_;
  std::vector<profile::Weight> weights_{1};
  std::vector<std::uint32_t> entry_of_stack_{0};
  std::vector<Entry> entries_{1};  ///< The first is the parent of the processes.
  std::deque<profile::Function> headings_;
  std::vector<Sum> sums_;
  std::vector<FunctionSum> functions_;

  // Of the process that is being copied.
  std::uint32_t process_ = 0;
  std::size_t first_copy_ = 0;
  std::vector<StackId> copies_;
  std::unordered_map<std::string_view, std::uint32_t> module_entries_;
  std::unordered_map<FunctionId, std::uint32_t> function_entries_;
};

}  // namespace

messages::Tree functions(const profile::Profile& profile, const messages::TreeParams& params, const Context& context) {
  const Selection selection(profile, params.query, context, as_list);
  return TreeRows(ProcessNodes(selection), selection, params).list();
}

}  // namespace heaplight::views
