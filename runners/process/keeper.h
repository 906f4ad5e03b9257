// The keeper is a small process between Heaplight and each child. It adopts whatever the child leaves
// behind, so it knows every descendant, whichever group or session that has moved to. It ends them on
// request, and when Heaplight is gone, however Heaplight went. It exits once none is left.
#pragma once

#include <sys/types.h>

#include <chrono>

namespace heaplight::runners {

/// What Heaplight sends over the line. The keeper sends two `int`s: the child's id, later its wait status.
enum class KeeperRequest : char { terminate, kill };

struct KeeperSetup {
  int line = -1;    ///< A socket. Its end of file means that nobody wants the child any more.
  int output = -1;  ///< The reading end of the child's output, if any.
  std::chrono::milliseconds grace{};
  const char* scratch_folder = "";  ///< As in Command.
};

/// Call it in the child of a fork, with every signal blocked. That process becomes the keeper and never
/// returns; a new child of it returns true. False, with `errno` set, if there can be no such child.
bool fork_under_keeper(const KeeperSetup& setup);

}  // namespace heaplight::runners
