// The runners that this build has.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners {

/// Null if no runner has tests in such a file.
const Runner* runner_for_file(const std::filesystem::path& file);

/// Any command that no other runner claims is a native program.
const Runner& runner_for_command(const std::vector<std::string>& command);

/// Runner::attach of the first that can. Throws UserError if none can.
void attach(const AttachRequest& request, RunHost& host);

/// The `editor_settings` of all runners.
std::vector<std::string> all_editor_settings();

}  // namespace heaplight::runners
