// Joins profiles of any kind into one run file.
#pragma once

#include <filesystem>
#include <vector>

#include "daemon/workspace/profile_source.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// `output` may be one of the sources, and is replaced only once the result is whole. Throws UserError.
/// Returns the notes that the result has.
std::vector<messages::Note> write_merged_run(const std::vector<ProfileSource>& sources,
                                             const std::filesystem::path& output);

}  // namespace heaplight::workspace
