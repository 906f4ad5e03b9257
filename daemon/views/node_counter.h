// Counts the nodes of an opened call tree without making them. The tree and the marks must outlive it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "daemon/profile/call_tree.h"

namespace heaplight::views {

class NodeCounter {
 public:
  /// A node is open if `opens`, which is by stack, marks one of its members. Without it, all are.
  NodeCounter(const profile::CallTree& tree, const std::vector<bool>* opens) : tree_(tree), opens_(opens) {}

  /// With `node` itself open. Nothing if there are more than `most`, and then it takes no longer than those.
  std::optional<std::size_t> count_below(const profile::CallNode& node, std::size_t most);

 private:
  [[nodiscard]] bool opens(profile::StackId stack) const { return opens_ == nullptr || (*opens_)[index(stack)]; }
  /// Replaces the last pending node with its open children. Returns how many nodes that accounts for.
  std::size_t open_last();
  std::size_t callers_shown(profile::StackId stack);

  const profile::CallTree& tree_;
  const std::vector<bool>* opens_;
  std::vector<profile::StackId> members_;  ///< Of the pending nodes, one node after the other.
  std::vector<std::size_t> starts_;        ///< Of each pending node in `members_`.
  std::vector<std::uint64_t> calls_;       ///< A function above a stack, so that they sort as numbers.
  std::vector<std::uint32_t> callers_shown_;
};

}  // namespace heaplight::views
