#include "daemon/profile/call_tree.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace heaplight::profile {

CallTree::CallTree(const Profile& profile, std::vector<Weight> self)
    : profile_(profile), self_(std::move(self)), first_child_(self_.size()), next_sibling_(self_.size()) {
  for (Weight& weight : self_) weight.magnitude = std::abs(weight.value);
  total_ = self_;
  for (std::size_t i = self_.size() - 1; i > 0; --i) {
    if (total_[i].is_zero()) continue;
    const auto stack = static_cast<StackId>(i);
    const std::size_t parent = index(profile.stacks[stack].parent);
    total_[parent] += total_[i];
    next_sibling_[i] = std::exchange(first_child_[parent], stack);
  }
}

CallNode CallTree::root() const { return node_of(FunctionId::root, {{StackId::root, StackId::root}}); }

CallNode CallTree::merge_callees(FunctionId function) const {
  const std::vector<StackId> enclosing = enclosing_calls();
  std::vector<CallNode::Member> members;
  for (const StackId call : calls_of(function)) {
    if (enclosing[index(call)] == StackId::root) members.push_back({call, call});
  }
  return node_of(function, std::move(members));
}

CallNode CallTree::invert_at(FunctionId function) {
  const std::vector<StackId> enclosing = enclosing_calls();
  const std::vector<StackId> calls = calls_of(function);
  // Outer calls come first, so each is still whole when it is taken from the call around it.
  for (const StackId call : calls) total_[index(enclosing[index(call)])] -= total(call);
  std::vector<CallNode::Member> members;
  for (const StackId call : calls) {
    if (!total(call).is_zero()) members.push_back({call, call});
  }
  is_inverted_ = true;
  return node_of(function, std::move(members));
}

std::vector<CallNode> CallTree::invert() {
  total_ = self_;
  is_inverted_ = true;
  std::vector<Call> leaves;
  for (std::size_t i = 1; i < self_.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (!self_[i].is_zero()) leaves.push_back({profile_.function_of(stack), {stack, stack}});
  }
  return nodes_by_function(std::move(leaves));
}

std::vector<CallNode> CallTree::children(const CallNode& node) const {
  std::vector<Call> next;
  for (const auto [stack, weighed] : node.members) {
    if (is_inverted_) {
      const StackId caller = profile_.stacks[stack].parent;
      if (caller != StackId::root) next.push_back({profile_.function_of(caller), {caller, weighed}});
      continue;
    }
    for (StackId child = first_child_[index(stack)]; child != StackId::root; child = next_sibling_[index(child)]) {
      next.push_back({profile_.function_of(child), {child, child}});
    }
  }
  return nodes_by_function(std::move(next));
}

std::vector<CallNode> CallTree::nodes_by_function(std::vector<Call> calls) const {
  std::ranges::sort(calls, {}, &Call::first);
  std::vector<CallNode> nodes;
  for (auto entry = calls.begin(); entry != calls.end();) {
    const FunctionId function = entry->first;
    std::vector<CallNode::Member> members;
    for (; entry != calls.end() && entry->first == function; ++entry) members.push_back(entry->second);
    nodes.push_back(node_of(function, std::move(members)));
  }
  // Ties go by name, not by id, so that they do not depend on which thread of the program came first.
  std::ranges::sort(nodes, {}, [&](const CallNode& child) {
    const Function& function = profile_.functions[child.function];
    return std::tuple<std::int64_t, const std::string&, const std::string&>(-child.total.magnitude, function.name,
                                                                            function.key);
  });
  return nodes;
}

bool CallTree::has_children(const CallNode& node) const {
  return std::ranges::any_of(node.members, [&](const CallNode::Member& member) {
    return (is_inverted_ ? profile_.stacks[member.stack].parent : first_child_[index(member.stack)]) != StackId::root;
  });
}

FrameId CallTree::heaviest_frame(const CallNode& node) const {
  std::vector<FrameValue> frames;
  frames.reserve(node.members.size());
  for (const auto [stack, weighed] : node.members)
    frames.emplace_back(profile_.stacks[stack].frame, total(weighed).magnitude);
  return heaviest_line(profile_, frames);
}

std::vector<StackId> CallTree::enclosing_calls() const {
  std::vector<std::uint32_t> functions(self_.size());
  for (std::size_t i = 0; i < functions.size(); ++i)
    functions[i] = index(profile_.function_of(static_cast<StackId>(i)));
  return enclosing_stacks(functions, profile_.functions.size());
}

std::vector<StackId> CallTree::enclosing_stacks(const std::vector<std::uint32_t>& groups, std::size_t count) const {
  std::vector<StackId> enclosing(self_.size());
  std::vector<StackId> innermost(count);
  StackId stack = first_child_[index(StackId::root)];
  while (stack != StackId::root) {
    enclosing[index(stack)] = std::exchange(innermost[groups[index(stack)]], stack);
    StackId next = first_child_[index(stack)];
    for (; next == StackId::root && stack != StackId::root; stack = profile_.stacks[stack].parent) {
      innermost[groups[index(stack)]] = enclosing[index(stack)];
      next = next_sibling_[index(stack)];
    }
    stack = next;
  }
  return enclosing;
}

CallNode CallTree::node_of(FunctionId function, std::vector<CallNode::Member> members) const {
  CallNode node{.function = function, .members = std::move(members)};
  for (const CallNode::Member& member : node.members) {
    node.self += self(member.weighed);
    node.total += total(member.weighed);
  }
  return node;
}

std::vector<StackId> CallTree::calls_of(FunctionId function) const {
  std::vector<StackId> calls;
  for (std::size_t i = 1; i < total_.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (!total_[i].is_zero() && profile_.function_of(stack) == function) calls.push_back(stack);
  }
  return calls;
}

std::vector<FrameId> innermost_user_frames(const Profile& profile) {
  std::vector<FrameId> frames(profile.stacks.size());
  for (std::size_t i = 1; i < frames.size(); ++i) {
    const auto [parent, frame] = profile.stacks[static_cast<StackId>(i)];
    frames[i] = profile.functions[profile.frames[frame].function].is_user ? frame : frames[index(parent)];
  }
  return frames;
}

FrameId heaviest_line(const Profile& profile, std::span<FrameValue> frames) {
  const auto line_of = [&](const FrameValue& entry) {
    return std::pair(profile.frames[entry.first].file, profile.frames[entry.first].line);
  };
  std::ranges::sort(frames, {}, line_of);
  FrameValue heaviest{FrameId::root, -1};
  for (auto entry = frames.begin(); entry != frames.end();) {
    const auto line = line_of(*entry);
    FrameValue sum{entry->first, 0};
    for (; entry != frames.end() && line_of(*entry) == line; ++entry) sum.second += entry->second;
    if (line.first != FileId::unknown && line.second > 0 && sum.second > heaviest.second) heaviest = sum;
  }
  return heaviest.first;
}

}  // namespace heaplight::profile
