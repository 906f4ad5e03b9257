// Remembers a workspace's watched tests, outside it. Each has a file of its own, so two editors lose none.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// What cannot be read is left out.
std::vector<messages::ProfileTestParams> recall_watched(const std::filesystem::path& workspace);

/// Throws UserError.
void remember_watched(const std::filesystem::path& workspace, const std::string& test_id,
                      const messages::ProfileTestParams& test);

void forget_watched(const std::filesystem::path& workspace, const std::string& test_id);

}  // namespace heaplight::workspace
