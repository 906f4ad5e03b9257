// Between the flame graph and the source as it is now. It reads files, so it is not for the event loop.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "daemon/workspace/editing/current_files.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

struct NamedProfile {
  std::string run;
  std::shared_ptr<const profile::Profile> profile;
};

/// In the first of the profiles in which the function around the line has a node. Throws UserError.
messages::FunctionPlace locate_line(const std::vector<NamedProfile>& profiles, const std::filesystem::path& file,
                                    std::int64_t line, const std::optional<messages::Query>& query,
                                    const EditorState& editor);

messages::NodeLines current_node_lines(const profile::Profile& profile, const messages::NodeParams& params,
                                       const EditorState& editor, const views::Context& context);

}  // namespace heaplight::workspace
