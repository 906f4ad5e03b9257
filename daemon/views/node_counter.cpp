#include "daemon/views/node_counter.h"

#include <algorithm>

namespace heaplight::views {

using profile::index;
using profile::StackId;

std::optional<std::size_t> NodeCounter::count_below(const profile::CallNode& node, std::size_t most) {
  members_.clear();
  for (const profile::CallNode::Member& member : node.members) members_.push_back(member.stack);
  starts_ = {0};
  std::size_t count = 0;
  while (!starts_.empty() && count <= most) count += open_last();
  return count <= most ? std::optional(count) : std::nullopt;
}

std::size_t NodeCounter::open_last() {
  calls_.clear();
  for (std::size_t i = starts_.back(); i < members_.size(); ++i) {
    tree_.for_each_next(members_[i], [&](StackId next) {
      calls_.push_back(index(tree_.function_of(next)) << 32 | index(next));
      // Going up jumps about in memory, so ask early for what the next step reads.
      if (callers_shown_.empty()) return;
      __builtin_prefetch(&callers_shown_[index(next)]);
      __builtin_prefetch(&tree_.shown().stacks[tree_.shown().stacks[next].parent]);
    });
  }
  members_.resize(starts_.back());
  starts_.pop_back();
  if (calls_.size() > 1) std::ranges::sort(calls_);
  calls_.erase(std::ranges::unique(calls_).begin(), calls_.end());

  std::size_t count = 0;
  for (auto call = calls_.begin(); call != calls_.end(); ++count) {
    const std::size_t start = members_.size();
    bool is_open = false;
    for (const std::uint64_t function = *call >> 32; call != calls_.end() && *call >> 32 == function; ++call) {
      is_open |= opens(members_.emplace_back(StackId{static_cast<std::uint32_t>(*call)}));
    }
    const bool is_chain = tree_.is_inverted() && members_.size() == start + 1;
    if (is_open && is_chain) count += callers_shown(members_.back());
    if (is_open && !is_chain) {
      starts_.push_back(start);
    } else {
      members_.resize(start);
    }
  }
  return count;
}

/// An inverted tree has a node for nearly every frame of every stack, but soon each has one member and so one child.
std::size_t NodeCounter::callers_shown(StackId stack) {
  const auto& stacks = tree_.shown().stacks;
  if (callers_shown_.empty()) {
    callers_shown_.resize(stacks.size());
    for (std::size_t i = 1; i < stacks.size(); ++i) {
      const StackId caller = stacks[static_cast<StackId>(i)].parent;
      if (caller != StackId::root) callers_shown_[i] = 1 + (opens(caller) ? callers_shown_[index(caller)] : 0);
    }
  }
  return callers_shown_[index(stack)];
}

}  // namespace heaplight::views
