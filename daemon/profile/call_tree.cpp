#include "daemon/profile/call_tree.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <tuple>

namespace heaplight::profile {

std::shared_ptr<const Weights> running_sums(Weights self) {
  self.value_is_magnitude = std::reduce(self.value.begin(), self.value.end(), std::int64_t{0}, std::bit_or()) >= 0;
  if (!self.value_is_magnitude) {
    self.magnitude = self.value;
    for (std::int64_t& value : self.magnitude) value = std::abs(value);
  }
  for (Weights::Column* column : {&self.value, &self.bytes, &self.objects, &self.magnitude, &self.before}) {
    std::partial_sum(column->begin(), column->end(), column->begin());
  }
  return std::make_shared<const Weights>(std::move(self));
}

CallTree CallTree::only(const std::vector<bool>& by_stack) const {
  Weights kept = sums_->transformed([&](const Weights::Column& all) {
    Weights::Column sums(all.size());
    for (std::size_t i = 1; i < all.size(); ++i) sums[i] = sums[i - 1] + (by_stack[i] ? all[i] - all[i - 1] : 0);
    return sums;
  });
  return {profile_, shown_, std::make_shared<const Weights>(std::move(kept))};
}

CallNode CallTree::root() const { return node_of(FunctionId::root, {{StackId::root, StackId::root}}); }

CallNode CallTree::merge_callees(FunctionId function) const {
  std::vector<CallNode::Member> members;
  for (const StackId call : calls_of(function)) {
    if (members.empty() || call > shown_.last_below(members.back().stack)) members.push_back({call, call});
  }
  return node_of(function, std::move(members));
}

CallNode CallTree::invert_at(FunctionId function) {
  const std::vector<StackId> calls = calls_of(function);
  innermost_totals_ = sums_->transformed([&](const Weights::Column& sums) {
    Weights::Column totals(sums.size());
    std::vector<StackId> around;
    for (const StackId call : calls) {
      while (!around.empty() && shown_.last_below(around.back()) < call) around.pop_back();
      totals[index(call)] = sums[index(shown_.last_below(call))] - sums[previous(call)];
      if (!around.empty()) totals[index(around.back())] -= totals[index(call)];
      around.push_back(call);
    }
    return totals;
  });
  direction_ = Direction::up_from_calls;
  std::vector<CallNode::Member> members;
  for (const StackId call : calls) {
    if (!innermost_totals_[index(call)].is_zero()) members.push_back({call, call});
  }
  return node_of(function, std::move(members));
}

std::vector<CallNode> CallTree::invert() {
  direction_ = Direction::up_from_leaves;
  const Weights weights = self_by(profile_.functions.size(), [&](StackId stack) { return index(function_of(stack)); });
  std::vector<std::uint32_t> ends(weights.size());
  const auto for_each_leaf = [&](auto visit) {
    for (std::size_t i = 1; i < sums_->size(); ++i) {
      const auto stack = static_cast<StackId>(i);
      if (!self(stack).is_zero()) visit(stack, ends[index(function_of(stack))]);
    }
  };
  for_each_leaf([](StackId /*stack*/, std::uint32_t& count) { ++count; });
  std::vector<StackId> leaves(std::reduce(ends.begin(), ends.end()));
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for_each_leaf([&](StackId stack, std::uint32_t& end) { leaves[end++] = stack; });

  std::vector<CallNode> nodes;
  for (std::size_t function = 0, leaf = 0; function < ends.size(); ++function) {
    if (leaf == ends[function]) continue;
    nodes.push_back({static_cast<FunctionId>(function), weights[function], weights[function]});
    nodes.back().members.reserve(ends[function] - leaf);
    for (; leaf < ends[function]; ++leaf) nodes.back().members.push_back({leaves[leaf], leaves[leaf]});
  }
  sort_largest_first(nodes);
  return nodes;
}

std::vector<CallNode> CallTree::children(const CallNode& node) const {
  std::vector<Call> calls;
  for (const CallNode::Member& member : node.members) {
    for_each_next(member.stack, [&](StackId next) {
      calls.push_back({function_of(next), {next, is_inverted() ? member.weighed : next}});
    });
  }
  return nodes_by_function(std::move(calls));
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
  sort_largest_first(nodes);
  return nodes;
}

void CallTree::sort_largest_first(std::vector<CallNode>& nodes) const {
  // Ties go by name, not by id, so that they do not depend on which thread of the program came first.
  std::ranges::sort(nodes, {}, [&](const CallNode& child) {
    const Function& function = profile_.functions[child.function];
    return std::tuple<std::int64_t, const std::string&, const std::string&>(-child.total.magnitude, function.name,
                                                                            function.key);
  });
}

bool CallTree::has_children(const CallNode& node) const {
  return std::ranges::any_of(node.members, [&](const CallNode::Member& member) {
    bool has_next = false;
    for_each_next(member.stack, [&](StackId /*next*/) { has_next = true; });
    return has_next;
  });
}

FrameId CallTree::heaviest_frame(const CallNode& node) const {
  // A node with many members has few frames, so most find theirs among the latest, which leaves little to sort.
  constexpr std::ptrdiff_t latest = 16;
  std::vector<FrameValue> frames;
  for (const CallNode::Member& member : node.members) {
    const FrameId frame = shown_.stacks[member.stack].frame;
    const auto known =
        std::ranges::find(frames.end() - std::min(std::ssize(frames), latest), frames.end(), frame, &FrameValue::first);
    (known != frames.end() ? *known : frames.emplace_back(frame, 0)).second += total_of(member).magnitude;
  }
  return heaviest_line(profile_, frames);
}

Weight CallTree::total_of(CallNode::Member member) const {
  if (direction_ == Direction::up_from_calls) return innermost_totals_[index(member.weighed)];
  return direction_ == Direction::up_from_leaves ? self(member.weighed) : total(member.weighed);
}

CallNode CallTree::node_of(FunctionId function, std::vector<CallNode::Member> members) const {
  CallNode node{.function = function, .members = std::move(members)};
  for (const CallNode::Member& member : node.members) {
    node.self += self(member.weighed);
    node.total += total_of(member);
  }
  return node;
}

std::vector<StackId> CallTree::calls_of(FunctionId function) const {
  std::vector<StackId> calls;
  for (std::size_t i = 1; i < sums_->size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (function_of(stack) == function && !total(stack).is_zero()) calls.push_back(stack);
  }
  return calls;
}

std::vector<FrameId> innermost_user_frames(const Profile& profile) {
  std::vector<FrameId> if_users(profile.frames.size());
  for (std::size_t i = 0; i < if_users.size(); ++i) {
    const auto frame = static_cast<FrameId>(i);
    if (profile.functions[profile.frames[frame].function].is_user) if_users[i] = frame;
  }
  std::vector<FrameId> frames(profile.stacks.size());
  for (std::size_t i = 1; i < frames.size(); ++i) {
    const auto [parent, frame] = profile.stacks[static_cast<StackId>(i)];
    frames[i] = if_users[index(frame)] != FrameId::root ? frame : frames[index(parent)];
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
