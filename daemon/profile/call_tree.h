// The stack trie with weights on it, seen as a tree of functions. Making one is linear in the trie;
// after that, a node costs only when it is visited. The profile must outlive it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// A metric's value, with the bytes and objects that go with it.
struct Weight {
  std::int64_t value = 0;
  std::int64_t bytes = 0;
  std::int64_t objects = 0;
  /// The sum of each stack's value without its sign, so that a gain does not hide a loss. CallTree sets it.
  std::int64_t magnitude = 0;
  std::int64_t before = 0;  ///< The baseline's value.

  Weight& operator+=(const Weight& other) {
    return *this = {value + other.value, bytes + other.bytes, objects + other.objects, magnitude + other.magnitude,
                    before + other.before};
  }
  Weight& operator-=(const Weight& other) {
    return *this += {-other.value, -other.bytes, -other.objects, -other.magnitude, -other.before};
  }
  [[nodiscard]] bool is_zero() const {
    return value == 0 && bytes == 0 && objects == 0 && magnitude == 0 && before == 0;
  }
  [[nodiscard]] std::int64_t change() const { return value - before; }
};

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
  /// `self` is indexed by stack.
  CallTree(const Profile& profile, std::vector<Weight> self);

  [[nodiscard]] const Weight& self(StackId stack) const { return self_[index(stack)]; }
  [[nodiscard]] const Weight& total(StackId stack) const { return total_[index(stack)]; }

  [[nodiscard]] CallNode root() const;
  /// Makes `function` the root, with its outermost calls, so that a recursive stack counts once.
  [[nodiscard]] CallNode merge_callees(FunctionId function) const;
  /// Turns the tree over: the root is the innermost calls of `function`, and a node's children are its callers.
  /// From then on, only nodes that come from the one returned make sense.
  CallNode invert_at(FunctionId function);
  /// The same for the whole tree: the roots are the functions in which stacks end.
  std::vector<CallNode> invert();

  /// Largest first. Nodes that weigh nothing are left out.
  [[nodiscard]] std::vector<CallNode> children(const CallNode& node) const;
  [[nodiscard]] bool has_children(const CallNode& node) const;
  /// A frame on the line that accounts for most of the node.
  [[nodiscard]] FrameId heaviest_frame(const CallNode& node) const;

  /// For each stack that weighs something, its nearest ancestor in the same group; the root if none.
  /// `groups` is by stack, and each is below `count`.
  [[nodiscard]] std::vector<StackId> enclosing_stacks(const std::vector<std::uint32_t>& groups,
                                                      std::size_t count) const;

 private:
  using Call = std::pair<FunctionId, CallNode::Member>;

  [[nodiscard]] std::vector<StackId> enclosing_calls() const;
  [[nodiscard]] std::vector<CallNode> nodes_by_function(std::vector<Call> calls) const;
  [[nodiscard]] CallNode node_of(FunctionId function, std::vector<CallNode::Member> members) const;
  [[nodiscard]] std::vector<StackId> calls_of(FunctionId function) const;

  const Profile& profile_;
  std::vector<Weight> self_;
  std::vector<Weight> total_;
  // The root is nobody's child or sibling, so it stands for "none".
  std::vector<StackId> first_child_;
  std::vector<StackId> next_sibling_;
  bool is_inverted_ = false;
};

/// By stack: its innermost frame in the user's code, or the root.
std::vector<FrameId> innermost_user_frames(const Profile& profile);

using FrameValue = std::pair<FrameId, std::int64_t>;

/// A frame on the source line whose frames have the largest sum; the root if none has a line. Reorders `frames`.
FrameId heaviest_line(const Profile& profile, std::span<FrameValue> frames);

}  // namespace heaplight::profile
