// Builds a C# project of these tests once for all of them, though each test is a process of its own.
#pragma once

#include <filesystem>
#include <string>

namespace heaplight::runners::dotnet {

/// `project` is a folder under tests/runners/dotnet, whose files are copied into the build folder. Returns the
/// folder with the output.
std::filesystem::path built_once(const std::filesystem::path& project, const std::string& configuration);

}  // namespace heaplight::runners::dotnet
