// The stack trie with weights on it, seen as a tree of functions. Making one is one pass over the weights;
// after that, a node costs only when it is visited. The profile and the stacks must outlive it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "daemon/profile/profile.h"
#include "daemon/profile/shown_stacks.h"
#include "daemon/profile/weights.h"

namespace heaplight::profile {

/// The stacks that reach one function through the same functions, whatever their lines.
struct CallNode {
  struct Member {
    StackId stack{};
    /// The stack whose weights count: `stack` itself, or in a back trace the call that it leads to.
    StackId weighed{};
  };

  FunctionId function{};
  Weight self;
  Weight total;
  std::vector<Member> members;
};

class CallTree {
 public:
  /// `self` is by the stack of `shown`, and the root's is zero.
  CallTree(const Profile& profile, const ShownStacks& shown, Weights self);

  [[nodiscard]] const ShownStacks& shown() const { return shown_; }
  [[nodiscard]] FunctionId function_of(StackId stack) const {
    return profile_.frames[shown_.stacks[stack].frame].function;
  }
  [[nodiscard]] Weight self(StackId stack) const { return sums_[index(stack)] - sums_[previous(stack)]; }
  [[nodiscard]] Weight total(StackId stack) const {
    return sums_[index(shown_.last_below(stack))] - sums_[previous(stack)];
  }

  [[nodiscard]] CallNode root() const;
  /// Makes `function` the root, with its outermost calls, so that a recursive stack counts once.
  [[nodiscard]] CallNode merge_callees(FunctionId function) const;
  /// Turns the tree over: the root is the innermost calls of `function`, and a node's children are its callers.
  /// From then on, only nodes that come from the one returned make sense.
  CallNode invert_at(FunctionId function);
  /// The same for the whole tree: the roots are the functions in which stacks end.
  std::vector<CallNode> invert();
  [[nodiscard]] bool is_inverted() const { return direction_ != Direction::down; }

  /// Largest first. Nodes that weigh nothing are left out.
  [[nodiscard]] std::vector<CallNode> children(const CallNode& node) const;
  [[nodiscard]] bool has_children(const CallNode& node) const;
  /// A frame on the line that accounts for most of the node.
  [[nodiscard]] FrameId heaviest_frame(const CallNode& node) const;

  /// Visits the stacks that a member adds to its node's children.
  template <class Visit>
  void for_each_next(StackId stack, Visit visit) const {
    if (is_inverted()) {
      if (const StackId caller = shown_.stacks[stack].parent; caller != StackId::root) visit(caller);
      return;
    }
    shown_.for_each_child(stack, [&](StackId child) {
      if (!total(child).is_zero()) visit(child);
    });
  }

 private:
  enum class Direction : std::uint8_t { down, up_from_leaves, up_from_calls };
  using Call = std::pair<FunctionId, CallNode::Member>;

  /// The root weighs nothing by itself, so it can stand for what comes before it.
  static std::size_t previous(StackId stack) { return stack == StackId::root ? 0 : index(stack) - 1; }

  [[nodiscard]] Weight total_of(CallNode::Member member) const;
  [[nodiscard]] std::vector<CallNode> nodes_by_function(std::vector<Call> calls) const;
  [[nodiscard]] CallNode node_of(FunctionId function, std::vector<CallNode::Member> members) const;
  [[nodiscard]] std::vector<StackId> calls_of(FunctionId function) const;

  const Profile& profile_;
  const ShownStacks& shown_;
  /// By stack: the sum up to and with it. All that is below a stack follows it, so its total is a difference of two.
  Weights sums_;
  /// By stack, after `invert_at`: a call's total without the calls within it.
  Weights innermost_totals_;
  Direction direction_ = Direction::down;
};

/// By stack: its innermost frame in the user's code, or the root.
std::vector<FrameId> innermost_user_frames(const Profile& profile);

using FrameValue = std::pair<FrameId, std::int64_t>;

/// A frame on the source line whose frames have the largest sum; the root if none has a line. Reorders `frames`.
FrameId heaviest_line(const Profile& profile, std::span<FrameValue> frames);

}  // namespace heaplight::profile
