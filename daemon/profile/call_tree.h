// The stack trie with weights on it, seen as a tree of functions. A node costs only when it is visited.
// The profile and the stacks must outlive it.
#pragma once

#include <cstdint>
#include <memory>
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

/// By stack: the sum up to and with it. All that is below a stack follows it, so its total is a difference of two.
/// `self` is by shown stack, and the root's is zero.
std::shared_ptr<const Weights> running_sums(Weights self);

class CallTree {
 public:
  CallTree(const Profile& profile, const ShownStacks& shown, std::shared_ptr<const Weights> running_sums)
      : profile_(profile), shown_(shown), sums_(std::move(running_sums)) {}

  /// In which only the marked stacks weigh something by themselves.
  [[nodiscard]] CallTree only(const std::vector<bool>& by_stack) const;

  [[nodiscard]] const ShownStacks& shown() const { return shown_; }
  [[nodiscard]] FunctionId function_of(StackId stack) const {
    return profile_.frames[shown_.stacks[stack].frame].function;
  }
  [[nodiscard]] Weight self(StackId stack) const { return (*sums_)[index(stack)] - (*sums_)[previous(stack)]; }
  [[nodiscard]] Weight total(StackId stack) const {
    return (*sums_)[index(shown_.last_below(stack))] - (*sums_)[previous(stack)];
  }

  // These two add up all stacks by `group_of(stack)`, which is below `count`. They take one column at a time, so that
  // the sums stay in the processor's cache.
  template <class GroupOf>
  [[nodiscard]] Weights self_by(std::size_t count, GroupOf group_of) const {
    return sums_->transformed([&](const Weights::Column& sums) {
      Weights::Column groups(count);
      for (std::size_t i = 1; i < sums.size(); ++i) groups[group_of(static_cast<StackId>(i))] += sums[i] - sums[i - 1];
      return groups;
    });
  }
  /// It leaves out the stacks of `skipped`, which ascend.
  template <class GroupOf>
  [[nodiscard]] Weights total_by(std::size_t count, GroupOf group_of, std::span<const StackId> skipped) const {
    return sums_->transformed([&](const Weights::Column& sums) {
      Weights::Column groups(count);
      auto next_skipped = skipped.begin();
      for (std::size_t i = 1; i < sums.size(); ++i) {
        const auto stack = static_cast<StackId>(i);
        if (next_skipped != skipped.end() && *next_skipped == stack) {
          ++next_skipped;
        } else {
          groups[group_of(stack)] += sums[index(shown_.last_below(stack))] - sums[i - 1];
        }
      }
      return groups;
    });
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
  void sort_largest_first(std::vector<CallNode>& nodes) const;
  [[nodiscard]] CallNode node_of(FunctionId function, std::vector<CallNode::Member> members) const;
  [[nodiscard]] std::vector<StackId> calls_of(FunctionId function) const;

  const Profile& profile_;
  const ShownStacks& shown_;
  std::shared_ptr<const Weights> sums_;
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
