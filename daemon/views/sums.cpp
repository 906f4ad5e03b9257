#include "daemon/views/sums.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

namespace heaplight::views {
namespace {

using profile::CallTree;
using profile::FrameId;
using profile::FunctionId;
using profile::index;
using profile::Profile;
using profile::StackId;

using FrameKey = std::tuple<FunctionId, profile::FileId, std::uint64_t>;

FrameKey key_of(const profile::Frame& frame, FrameGrouping grouping) {
  if (grouping == FrameGrouping::function_and_address) return {frame.function, profile::FileId::unknown, frame.address};
  if (frame.file == profile::FileId::unknown || frame.line == 0) return {frame.function, profile::FileId::unknown, 0};
  return {grouping == FrameGrouping::line ? FunctionId::root : frame.function, frame.file, frame.line};
}

/// Adds each stack to its group, and by frame, how much each stands for its group.
std::vector<Sum> sum_with_frames(const Profile& profile, const CallTree& tree,
                                 const std::vector<std::uint32_t>& group_of_frame, std::size_t count,
                                 std::vector<std::int64_t>& by_frame) {
  const auto frame_of = [&](StackId stack) { return index(profile.stacks[stack].frame); };
  std::vector<std::uint32_t> groups(profile.stacks.size());
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = group_of_frame[frame_of(static_cast<StackId>(i))];
  const std::vector<StackId> enclosing = tree.enclosing_stacks(groups, count);
  by_frame.assign(profile.frames.size(), 0);
  for (std::size_t i = 1; i < groups.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    by_frame[frame_of(stack)] += tree.total(stack).magnitude;
    // The innermost call gets the weight, or a recursive function's line would always be where it recurses.
    if (enclosing[i] != StackId::root) by_frame[frame_of(enclosing[i])] -= tree.total(stack).magnitude;
  }
  return sum_by_group(tree, groups, count);
}

}  // namespace

std::vector<Sum> sum_by_group(const CallTree& tree, const std::vector<std::uint32_t>& groups, std::size_t count) {
  const std::vector<StackId> enclosing = tree.enclosing_stacks(groups, count);
  std::vector<Sum> sums(count);
  for (std::size_t i = 1; i < groups.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    sums[groups[i]].self += tree.self(stack);
    if (enclosing[i] == StackId::root) sums[groups[i]].total += tree.total(stack);
  }
  return sums;
}

std::vector<FunctionSum> sum_by_function(const Profile& profile, const CallTree& tree) {
  std::vector<std::uint32_t> functions(profile.frames.size());
  for (std::size_t i = 0; i < functions.size(); ++i)
    functions[i] = index(profile.frames[static_cast<FrameId>(i)].function);
  std::vector<std::int64_t> by_frame;
  const std::vector<Sum> sums = sum_with_frames(profile, tree, functions, profile.functions.size(), by_frame);
  std::vector<std::vector<profile::FrameValue>> frames(sums.size());
  for (std::size_t i = 0; i < by_frame.size(); ++i)
    frames[functions[i]].emplace_back(static_cast<FrameId>(i), by_frame[i]);

  std::vector<FunctionSum> result;
  result.reserve(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    result.push_back({sums[i], static_cast<FunctionId>(i), profile::heaviest_line(profile, frames[i])});
  }
  return result;
}

std::vector<FrameSum> sum_by_frames(const Profile& profile, const CallTree& tree, FrameGrouping grouping) {
  std::map<FrameKey, std::uint32_t> numbers;
  std::vector<std::uint32_t> groups(profile.frames.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    groups[i] =
        numbers.try_emplace(key_of(profile.frames[static_cast<FrameId>(i)], grouping), numbers.size()).first->second;
  }
  std::vector<std::int64_t> by_frame;
  const std::vector<Sum> sums = sum_with_frames(profile, tree, groups, numbers.size(), by_frame);

  std::vector<FrameSum> result(sums.size());
  for (std::size_t i = 1; i < groups.size(); ++i) {
    FrameSum& sum = result[groups[i]];
    if (sum.frame == FrameId::root || by_frame[i] > by_frame[index(sum.frame)])
      sum = {sums[groups[i]], static_cast<FrameId>(i)};
  }
  std::erase_if(result, [](const FrameSum& sum) { return sum.total.is_zero(); });
  return result;
}

std::vector<CallSum> sum_by_call(const Profile& profile, const CallTree& tree, const std::vector<bool>& is_kept) {
  // The first stands for the stacks that end in no call.
  std::vector<CallSum> calls(1);
  std::unordered_map<std::uint64_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> groups(profile.stacks.size());
  std::vector<StackId> last_kept(profile.stacks.size());
  for (std::size_t i = 1; i < groups.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    const auto [parent, frame] = profile.stacks[stack];
    const FunctionId callee = profile.function_of(stack);
    const StackId above = last_kept[index(parent)];
    last_kept[i] = is_kept[index(callee)] ? stack : above;
    const FunctionId caller = profile.function_of(above);
    if (last_kept[i] != stack || above == StackId::root || caller == callee || tree.total(stack).is_zero()) continue;
    groups[i] = numbers.try_emplace(index(caller) << 32 | index(callee), calls.size()).first->second;
    if (groups[i] == calls.size()) calls.push_back({caller, callee});
    calls[groups[i]].is_inlined &= profile.frames[frame].is_inlined;
    calls[groups[i]].is_indirect &= above != parent;
  }
  const std::vector<Sum> sums = sum_by_group(tree, groups, calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) calls[i].total = sums[i].total;
  calls.erase(calls.begin());
  std::ranges::stable_sort(calls, {}, [&](const CallSum& call) {
    return std::tuple<std::int64_t, const std::string&, const std::string&>(
        -std::abs(call.total.value), profile.functions[call.caller].name, profile.functions[call.callee].name);
  });
  return calls;
}

}  // namespace heaplight::views
