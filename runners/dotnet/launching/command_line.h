// Understands the commands that `heaplight run` is given.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace heaplight::runners::dotnet {

/// `dotnet run`, which Heaplight takes apart so that the build is not profiled.
struct RunCommand {
  std::filesystem::path project;  ///< Absolute. Or the source of a program of one file.
  std::vector<std::string> build_flags;
  bool builds = true;
  bool uses_launch_profile = true;
  std::string launch_profile;  ///< Empty for the first.
  std::map<std::string, std::string> environment;
  std::vector<std::string> arguments;
};

/// A command that starts a built program by itself.
struct ExecCommand {
  std::filesystem::path program;  ///< The assembly or executable.
};

/// Whether it starts `dotnet`, or an executable that .NET has made.
bool is_dotnet_command(const std::vector<std::string>& command);

/// Its paths are relative to `folder`. Throws UserError for a command that cannot be profiled.
std::variant<RunCommand, ExecCommand> parse_command(const std::vector<std::string>& command,
                                                    const std::filesystem::path& folder);

}  // namespace heaplight::runners::dotnet
