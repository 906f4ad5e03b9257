// Adds a weighted trie up by function, by line or by call. A stack that passes one of these twice counts once.
#pragma once

#include <cstdint>
#include <vector>

#include "daemon/profile/call_tree.h"

namespace heaplight::views {

struct Sum {
  profile::Weight self;
  profile::Weight total;
};

/// `groups` has each stack's group, which is below `count`.
std::vector<Sum> sum_by_group(const profile::CallTree& tree, const std::vector<std::uint32_t>& groups,
                              std::size_t count);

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

/// The calls between the functions that `is_kept` marks, largest first. A function's calls to itself are left out.
std::vector<CallSum> sum_by_call(const profile::Profile& profile, const profile::CallTree& tree,
                                 const std::vector<bool>& is_kept);

}  // namespace heaplight::views
