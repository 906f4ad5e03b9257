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
};

struct ShownStacks {
  /// Siblings may have the same frame.
  GrowingTable<StackId, Stack> stacks;
  /// What each of the profile's stacks became. Only the root becomes the root.
  std::vector<StackId> of_recorded;
};

/// In any shape, an allocation wrapper and all that it calls are charged to its caller.
ShownStacks shown_stacks(const Profile& profile, const StackShape& shape);

}  // namespace heaplight::profile
