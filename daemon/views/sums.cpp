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

/// Moves the weight of each nested call from the frame of the call around it to its own, or a recursive function's line
/// would always be where it recurses.
void favour_innermost_calls(const CallTree& tree, const std::vector<std::uint32_t>& group_of_frame, std::size_t count,
                            const std::vector<StackId>& nested, std::vector<std::int64_t>& by_frame) {
  const profile::ShownStacks& shown = tree.shown();
  const auto frame_of = [&](StackId stack) { return index(shown.stacks[stack].frame); };
  std::vector<std::uint32_t> frame_counts(count);
  for (const std::uint32_t group : group_of_frame) ++frame_counts[group];
  std::vector<bool> has_choice(count);
  for (const StackId stack : nested) {
    if (const std::uint32_t group = group_of_frame[frame_of(stack)]; frame_counts[group] > 1) has_choice[group] = true;
  }
  if (std::ranges::count(has_choice, true) == 0) return;
  std::vector<std::vector<StackId>> open_by_group(count);
  for (std::size_t i = 1; i < shown.stacks.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    const std::uint32_t group = group_of_frame[frame_of(stack)];
    if (!has_choice[group]) continue;
    std::vector<StackId>& open = open_by_group[group];
    while (!open.empty() && shown.last_below(open.back()) < stack) open.pop_back();
    if (!open.empty()) {
      by_frame[frame_of(stack)] += tree.total(stack).magnitude;
      by_frame[frame_of(open.back())] -= tree.total(stack).magnitude;
    }
    open.push_back(stack);
  }
}

/// Adds each stack to its group, and by frame, how much each stands for its group.
std::vector<Sum> sum_with_frames(const CallTree& tree, const std::vector<std::uint32_t>& group_of_frame,
                                 std::size_t count, std::vector<std::int64_t>& by_frame) {
  const profile::ShownStacks& shown = tree.shown();
  const auto frame_of = [&](StackId stack) { return index(shown.stacks[stack].frame); };
  const auto group_of = [&](StackId stack) { return group_of_frame[frame_of(stack)]; };
  const std::vector<StackId> nested = nested_stacks(shown, count, group_of);
  const profile::Weights self = tree.self_by(group_of_frame.size(), frame_of);
  const profile::Weights total = tree.total_by(group_of_frame.size(), frame_of, nested);
  std::vector<Sum> sums(count);
  by_frame.resize(group_of_frame.size());
  for (std::size_t frame = 0; frame < by_frame.size(); ++frame) {
    sums[group_of_frame[frame]].self += self[frame];
    sums[group_of_frame[frame]].total += total[frame];
    by_frame[frame] = total[frame].magnitude;
  }
  favour_innermost_calls(tree, group_of_frame, count, nested, by_frame);
  return sums;
}

}  // namespace

std::vector<FunctionSum> sum_by_function(const Profile& profile, const CallTree& tree) {
  std::vector<std::uint32_t> functions(profile.frames.size());
  for (std::size_t i = 0; i < functions.size(); ++i)
    functions[i] = index(profile.frames[static_cast<FrameId>(i)].function);
  std::vector<std::int64_t> by_frame;
  const std::vector<Sum> sums = sum_with_frames(tree, functions, profile.functions.size(), by_frame);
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
  const std::vector<Sum> sums = sum_with_frames(tree, groups, numbers.size(), by_frame);

  std::vector<FrameSum> result(sums.size());
  for (std::size_t i = 1; i < groups.size(); ++i) {
    FrameSum& sum = result[groups[i]];
    if (sum.frame == FrameId::root || by_frame[i] > by_frame[index(sum.frame)])
      sum = {sums[groups[i]], static_cast<FrameId>(i)};
  }
  std::erase_if(result, [](const FrameSum& sum) { return sum.total.is_zero(); });
  return result;
}

std::vector<CallSum> sum_by_call(const Profile& profile, const CallTree& tree, const std::vector<bool>& is_kept,
                                 const std::vector<bool>& is_wanted) {
  struct Known {
    std::size_t place = 0;
    StackId counted_up_to{};
  };
  std::vector<CallSum> calls;
  std::unordered_map<std::uint64_t, Known> known;
  std::vector<StackId> last_kept(profile.stacks.size());
  for (std::size_t i = 1; i < last_kept.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    const auto [parent, frame] = profile.stacks[stack];
    const FunctionId callee = profile.function_of(stack);
    const StackId above = last_kept[index(parent)];
    last_kept[i] = is_kept[index(callee)] ? stack : above;
    if (last_kept[i] != stack || above == StackId::root) continue;
    const FunctionId caller = profile.function_of(above);
    if (!is_wanted[index(caller)] && !is_wanted[index(callee)]) continue;
    if (caller == callee || tree.total(stack).is_zero()) continue;
    auto& [place, counted_up_to] =
        known.try_emplace(index(caller) << 32 | index(callee), Known{calls.size()}).first->second;
    CallSum& call = place < calls.size() ? calls[place] : calls.emplace_back(CallSum{caller, callee});
    call.is_inlined &= profile.frames[frame].is_inlined;
    call.is_indirect &= above != parent;
    if (stack <= counted_up_to) continue;
    counted_up_to = tree.shown().last_below(stack);
    call.total += tree.total(stack);
  }
  std::ranges::stable_sort(calls, {}, [&](const CallSum& call) {
    return std::tuple<std::int64_t, const std::string&, const std::string&>(
        -std::abs(call.total.value), profile.functions[call.caller].name, profile.functions[call.callee].name);
  });
  return calls;
}

}  // namespace heaplight::views
