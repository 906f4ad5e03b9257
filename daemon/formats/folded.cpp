#include "daemon/formats/folded.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "daemon/profile/call_tree.h"
#include "protocol/text.h"

namespace heaplight::formats {

void write_folded(const profile::Profile& profile, const profile::Metric& metric, const ByteSink& write) {
  std::vector<std::string> names(profile.functions.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = printable(profile.functions[static_cast<profile::FunctionId>(i)].name);
    std::ranges::replace(names[i], ';', ':');
  }
  const profile::ShownStacks shown = profile::depth_first(profile.stacks);
  const profile::Weights recorded{profile.values_by_stack(metric)};
  const auto shown_stack = [&](std::size_t stack) { return profile::index(shown.of_recorded[stack]); };
  const profile::CallTree tree(profile, shown,
                               profile::running_sums(recorded.summed(shown.stacks.size(), shown_stack)));

  std::string line;
  // Each node waits with the length of its callers' part of the line.
  std::vector<std::pair<profile::CallNode, std::size_t>> pending;
  const auto push_children = [&](const profile::CallNode& node) {
    std::vector<profile::CallNode> children = tree.children(node);
    for (std::size_t i = children.size(); i-- > 0;) pending.emplace_back(std::move(children[i]), line.size());
  };
  push_children(tree.root());
  while (!pending.empty()) {
    const auto [node, callers_size] = std::move(pending.back());
    pending.pop_back();
    line.resize(callers_size);
    if (callers_size > 0) line += ';';
    line += names[profile::index(node.function)];
    push_children(node);
    if (node.self.value != 0) write(line += ' ' + std::to_string(node.self.value) + '\n');
  }
}

}  // namespace heaplight::formats
