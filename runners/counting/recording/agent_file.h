// Where an agent is installed.
#pragma once

#include <filesystem>
#include <string_view>

namespace heaplight::runners {

/// Throws UserError if the file is not there.
std::filesystem::path find_agent(std::string_view file_name);

}  // namespace heaplight::runners
