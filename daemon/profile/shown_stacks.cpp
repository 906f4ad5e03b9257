#include "daemon/profile/shown_stacks.h"

#include <algorithm>
#include <utility>

namespace heaplight::profile {
namespace {

/// `became` is by recorded stack, and has ids of `stacks`.
ShownStacks rewritten(const GrowingTable<StackId, Stack>& stacks, std::vector<StackId> became) {
  ShownStacks shown = depth_first(stacks);
  for (StackId& stack : became) stack = shown.of_recorded[index(stack)];
  shown.of_recorded = std::move(became);
  return shown;
}

ShownStacks without_hidden_frames(const Profile& profile, const StackShape& shape) {
  struct Role {
    bool is_wrapper = false;
    bool is_external = false;
    bool is_hidden = false;
  };
  std::vector<Role> roles(profile.frames.size());
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const auto frame = static_cast<FrameId>(i);
    const Function& function = profile.functions[profile.frames[frame].function];
    const bool is_external =
        shape.external_code != ExternalCode::shown && !function.is_user && frame != FrameId::no_stack;
    roles[i] = {function.is_wrapper, is_external,
                (is_external && shape.external_code == ExternalCode::charged) ||
                    (shape.hides_native_code && function.is_native)};
  }

  GrowingTable<StackId, Stack> stacks = GrowingTable<StackId, Stack>().own_copy(profile.stacks.size() + 1);
  stacks.add(profile.stacks[StackId::root]);
  std::vector<StackId> became(profile.stacks.size());
  std::vector<bool> is_in_wrapper(profile.stacks.size());
  for (std::size_t i = 1; i < profile.stacks.size(); ++i) {
    const auto [parent, frame] = profile.stacks[static_cast<StackId>(i)];
    const Role role = roles[index(frame)];
    const StackId caller = became[index(parent)];
    if (is_in_wrapper[index(parent)] || (role.is_wrapper && caller != StackId::root)) is_in_wrapper[i] = true;
    const bool is_hidden =
        is_in_wrapper[i] || role.is_hidden || (role.is_external && stacks[caller].frame == FrameId::external_code);
    became[i] = is_hidden ? caller : stacks.add({caller, role.is_external ? FrameId::external_code : frame});
  }
  // What has no frame left still counts, so it needs a place.
  const StackId emptied = stacks.add(
      {StackId::root, shape.external_code == ExternalCode::shown ? FrameId::native_code : FrameId::external_code});
  std::replace(became.begin() + 1, became.end(), StackId::root, emptied);
  return rewritten(stacks, std::move(became));
}

/// A path on which no function comes twice. Each call can be undone in constant time, as a depth-first walk needs.
class FoldedPath {
 public:
  struct Step {
    FunctionId function{};
    StackId stack{};
  };

  /// What a call changed.
  struct Undo {
    std::size_t size = 0;
    FunctionId function{};
    std::size_t place = 0;
    Step overwritten;
  };

  explicit FoldedPath(std::size_t functions) : steps_(functions + 1), places_(functions) {}

  [[nodiscard]] StackId end() const { return steps_[size_ - 1].stack; }

  /// Goes back to `function` if it is on the path, and otherwise on to a new stack in `stacks`.
  Undo call(FunctionId function, FrameId frame, GrowingTable<StackId, Stack>& stacks) {
    std::size_t& place = places_[index(function)];
    const Undo undo{size_, function, place, steps_[size_]};
    if (place >= size_ || steps_[place].function != function) {
      place = size_;
      steps_[place] = {function, stacks.add({end(), frame})};
    }
    size_ = place + 1;
    return undo;
  }

  void leave(const Undo& undo) {
    size_ = undo.size;
    places_[index(undo.function)] = undo.place;
    steps_[size_] = undo.overwritten;
  }

 private:
  std::vector<Step> steps_;
  std::vector<std::size_t> places_;
  std::size_t size_ = 1;
};

ShownStacks with_recursion_folded(const Profile& profile, ShownStacks shown) {
  GrowingTable<StackId, Stack> folded = GrowingTable<StackId, Stack>().own_copy(shown.stacks.size());
  folded.add(shown.stacks[StackId::root]);
  std::vector<StackId> folded_of(shown.stacks.size());
  FoldedPath path(profile.functions.size());
  std::vector<std::pair<StackId, FoldedPath::Undo>> calls;
  for (std::size_t i = 1; i < folded_of.size(); ++i) {
    const auto [parent, frame] = shown.stacks[static_cast<StackId>(i)];
    for (; !calls.empty() && calls.back().first != parent; calls.pop_back()) path.leave(calls.back().second);
    calls.emplace_back(static_cast<StackId>(i), path.call(profile.frames[frame].function, frame, folded));
    folded_of[i] = path.end();
  }
  for (StackId& stack : shown.of_recorded) stack = folded_of[index(stack)];
  return rewritten(folded, std::move(shown.of_recorded));
}

}  // namespace

ShownStacks depth_first(const GrowingTable<StackId, Stack>& stacks) {
  const std::size_t count = stacks.size();
  // By stack: first how many are below it, and once it has its new id, the last id that was given out below it.
  std::vector<std::uint32_t> below(count);
  for (std::size_t i = count - 1; i > 0; --i) below[index(stacks[static_cast<StackId>(i)].parent)] += below[i] + 1;

  ShownStacks shown{.of_recorded = std::vector<StackId>(count), .lasts = std::vector<StackId>(count)};
  std::vector<Stack> ordered(count, stacks[StackId::root]);
  shown.lasts[0] = StackId{std::exchange(below[0], 0)};
  for (std::size_t i = 1; i < count; ++i) {
    const auto [parent, frame] = stacks[static_cast<StackId>(i)];
    const std::uint32_t id = below[index(parent)] + 1;
    below[index(parent)] = id + std::exchange(below[i], id);
    shown.of_recorded[i] = StackId{id};
    shown.lasts[id] = StackId{below[index(parent)]};
    ordered[id] = {shown.of_recorded[index(parent)], frame};
  }
  shown.stacks = GrowingTable<StackId, Stack>(std::move(ordered));
  return shown;
}

ShownStacks shown_stacks(const Profile& profile, const StackShape& shape) {
  const bool hides_frames = profile.has_wrappers || shape.external_code != ExternalCode::shown ||
                            (shape.hides_native_code && profile.has_native_code);
  ShownStacks shown = hides_frames ? without_hidden_frames(profile, shape) : depth_first(profile.stacks);
  if (shape.folds_recursion) return with_recursion_folded(profile, std::move(shown));
  return shown;
}

std::vector<StackId> first_alike_stacks(const Profile& profile, const ShownStacks& shown) {
  std::vector<StackId> first(shown.stacks.size());
  std::vector<StackId> next_alike(first.size());  // The root ends a list.
  std::vector<StackId> latest_call(profile.functions.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto callers = static_cast<StackId>(i);
    if (first[i] != callers) continue;
    StackId caller = callers;
    do {
      shown.for_each_child(caller, [&](StackId call) {
        const StackId rival =
            std::exchange(latest_call[index(profile.frames[shown.stacks[call].frame].function)], call);
        const bool is_alike = rival > callers && first[index(shown.stacks[rival].parent)] == callers;
        first[index(call)] = is_alike ? first[index(rival)] : call;
        if (is_alike) next_alike[index(rival)] = call;
      });
      caller = next_alike[index(caller)];
    } while (caller != StackId::root);
  }
  return first;
}

}  // namespace heaplight::profile
