// Adds a weighted trie up by function, by line or by call. A stack that passes one of these twice counts once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "daemon/profile/call_tree.h"

namespace heaplight::views {

struct Sum {
  profile::Weight self;
  profile::Weight total;
};

/// The stacks that are below another of their group, in order. `group_of(stack)` is below `count`.
template <class GroupOf>
std::vector<profile::StackId> nested_stacks(const profile::ShownStacks& shown, std::size_t count, GroupOf group_of) {
  std::vector<profile::StackId> nested;
  std::vector<profile::StackId> covered_up_to(count);
  for (std::size_t i = 1; i < shown.stacks.size(); ++i) {
    const auto stack = static_cast<profile::StackId>(i);
    profile::StackId& last = covered_up_to[group_of(stack)];
    if (stack <= last) nested.push_back(stack);
    last = std::max(last, shown.last_below(stack));
  }
  return nested;
}

struct FunctionSum : Sum {
  profile::FunctionId function{};
  /// On the line that accounts for most of it.
  profile::FrameId frame{};
};

/// By function, those that weigh nothing included.
std::vector<FunctionSum> sum_by_function(const profile::Profile& profile, const profile::CallTree& tree);

struct FrameSum : Sum {
  /// The one of its frames that accounts for most.
  profile::FrameId frame{};
};

/// What frames must share to be added up.
enum class FrameGrouping : std::uint8_t {
  line,  ///< Or their function, if they have no line.
  function_and_line,
  function_and_address,
};

/// Those that weigh nothing are left out.
std::vector<FrameSum> sum_by_frames(const profile::Profile& profile, const profile::CallTree& tree,
                                    FrameGrouping grouping);

struct CallSum {
  profile::FunctionId caller{};
  profile::FunctionId callee{};
  profile::Weight total;
  bool is_inlined = true;   ///< In every stack.
  bool is_indirect = true;  ///< In every stack, by way of functions that are not kept.
};

/// The calls between the functions that `is_kept` marks, largest first, if `is_wanted` marks either end.
/// A function's calls to itself are left out.
std::vector<CallSum> sum_by_call(const profile::Profile& profile, const profile::CallTree& tree,
                                 const std::vector<bool>& is_kept, const std::vector<bool>& is_wanted);

}  // namespace heaplight::views
