#include "daemon/profile/shown_stacks.h"

#include <utility>

namespace heaplight::profile {
namespace {

ShownStacks unchanged(const Profile& profile) {
  ShownStacks shown{profile.stacks, std::vector<StackId>(profile.stacks.size())};
  for (std::size_t i = 0; i < shown.of_recorded.size(); ++i) shown.of_recorded[i] = static_cast<StackId>(i);
  return shown;
}

ShownStacks without_hidden_frames(const Profile& profile, const StackShape& shape) {
  ShownStacks shown{.of_recorded = std::vector<StackId>(profile.stacks.size())};
  shown.stacks.add(profile.stacks[StackId::root]);
  std::vector<bool> is_in_wrapper(profile.stacks.size());
  for (std::size_t i = 1; i < profile.stacks.size(); ++i) {
    const auto [parent, frame] = profile.stacks[static_cast<StackId>(i)];
    const Function& function = profile.functions[profile.frames[frame].function];
    const StackId caller = shown.of_recorded[index(parent)];
    is_in_wrapper[i] = is_in_wrapper[index(parent)] || (function.is_wrapper && caller != StackId::root);
    const bool is_external =
        shape.external_code != ExternalCode::shown && !function.is_user && frame != FrameId::no_stack;
    const bool is_absorbed = is_external && (shape.external_code == ExternalCode::charged ||
                                             shown.stacks[caller].frame == FrameId::external_code);
    const bool is_hidden = is_in_wrapper[i] || is_absorbed || (shape.hides_native_code && function.is_native);
    shown.of_recorded[i] =
        is_hidden ? caller : shown.stacks.add({caller, is_external ? FrameId::external_code : frame});
  }
  // What has no frame left still counts, so it needs a place.
  const StackId emptied = shown.stacks.add(
      {StackId::root, shape.external_code == ExternalCode::shown ? FrameId::native_code : FrameId::external_code});
  for (std::size_t i = 1; i < shown.of_recorded.size(); ++i) {
    if (shown.of_recorded[i] == StackId::root) shown.of_recorded[i] = emptied;
  }
  return shown;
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

void fold_recursion(const Profile& profile, ShownStacks& shown) {
  const std::size_t count = shown.stacks.size();
  std::vector<StackId> next_child(count);
  std::vector<StackId> next_sibling(count);
  for (std::size_t i = count - 1; i > 0; --i) {
    const auto stack = static_cast<StackId>(i);
    next_sibling[i] = std::exchange(next_child[index(shown.stacks[stack].parent)], stack);
  }

  GrowingTable<StackId, Stack> folded;
  folded.add(shown.stacks[StackId::root]);
  std::vector<StackId> folded_of(count);
  FoldedPath path(profile.functions.size());
  std::vector<FoldedPath::Undo> calls;
  for (StackId stack = StackId::root; stack != StackId::root || next_child.front() != StackId::root;) {
    const StackId child = next_child[index(stack)];
    if (child == StackId::root) {
      path.leave(calls.back());
      calls.pop_back();
      stack = shown.stacks[stack].parent;
      continue;
    }
    next_child[index(stack)] = next_sibling[index(child)];
    const FrameId frame = shown.stacks[child].frame;
    calls.push_back(path.call(profile.frames[frame].function, frame, folded));
    folded_of[index(child)] = path.end();
    stack = child;
  }
  shown.stacks = std::move(folded);
  for (StackId& stack : shown.of_recorded) stack = folded_of[index(stack)];
}

}  // namespace

ShownStacks shown_stacks(const Profile& profile, const StackShape& shape) {
  const bool hides_frames = profile.has_wrappers || shape.external_code != ExternalCode::shown ||
                            (shape.hides_native_code && profile.has_native_code);
  ShownStacks shown = hides_frames ? without_hidden_frames(profile, shape) : unchanged(profile);
  if (shape.folds_recursion) fold_recursion(profile, shown);
  return shown;
}

}  // namespace heaplight::profile
