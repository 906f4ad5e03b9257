// From a line of source to a node of the flame graph, and back. Both leave any baseline out.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// A line of a file that may have changed since the run.
struct Cursor {
  profile::FileId file{};
  std::uint32_t line = 0;
  std::vector<std::string> lines;
  /// Where a line of the run is now; 0 if it is gone.
  std::function<std::uint32_t(std::uint32_t)> line_now;
};

/// The innermost function around the cursor that has a node. The result names no run.
std::optional<messages::FunctionPlace> locate(const profile::Profile& profile, const Cursor& cursor,
                                              const std::optional<messages::Query>& query);

/// As they were in the run. Empty if there is no such node.
std::vector<messages::SourceLine> node_lines(const profile::Profile& profile, const messages::NodeParams& params,
                                             const Context& context = {});

}  // namespace heaplight::views
