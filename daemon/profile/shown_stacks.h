// Rewrites the stack trie as the user wants to see it. Each step is linear in the trie.
#pragma once

#include <cstdint>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// What becomes of frames that are not the user's.
enum class ExternalCode : std::uint8_t {
  shown,
  folded,   ///< Each run of them is one `[External Code]`.
  charged,  ///< They go, so their cost is their caller's. A stack with nothing else is `[External Code]`.
};

struct StackShape {
  ExternalCode external_code = ExternalCode::shown;
  bool hides_native_code = false;
  /// A call to a function that is already on the path continues from that earlier call.
  bool folds_recursion = false;

  bool operator==(const StackShape&) const = default;
};

/// They are numbered depth first: all that is below a stack follows it without a gap. So a walk of the trie reads
/// memory in order.
struct ShownStacks {
  /// Siblings may have the same frame.
  GrowingTable<StackId, Stack> stacks;
  /// What each of the profile's stacks became. Only the root becomes the root.
  std::vector<StackId> of_recorded;
  /// By stack: the last that is below it, or else itself.
  std::vector<StackId> lasts;

  [[nodiscard]] StackId last_below(StackId stack) const { return lasts[index(stack)]; }

  template <class Visit>
  void for_each_child(StackId stack, Visit visit) const {
    for (std::size_t child = index(stack) + 1; child <= index(last_below(stack)); child = index(lasts[child]) + 1) {
      visit(static_cast<StackId>(child));
    }
  }
};

/// The same stacks, with siblings in the same order.
ShownStacks depth_first(const GrowingTable<StackId, Stack>& stacks);

/// In any shape, an allocation wrapper and all that it calls are charged to its caller.
ShownStacks shown_stacks(const Profile& profile, const StackShape& shape);

/// By stack: the first that passes through the same functions, whatever their lines.
std::vector<StackId> first_alike_stacks(const Profile& profile, const ShownStacks& shown);

}  // namespace heaplight::profile
