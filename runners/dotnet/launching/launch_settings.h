// A profile of launchSettings.json, as `dotnet run` chooses and reads it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::dotnet {

struct LaunchProfile {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::filesystem::path working_folder;  ///< Absolute, or empty.
};

/// Without a name, the first profile that starts the project, or an empty one. Throws UserError.
LaunchProfile read_launch_profile(const std::filesystem::path& project, const std::string& name);

/// As .NET splits a command line: at spaces outside double quotes, and a backslash escapes only a quote.
std::vector<std::string> split_arguments(std::string_view line);

}  // namespace heaplight::runners::dotnet
