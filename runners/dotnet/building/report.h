// What MSBuild told of the projects that it built, by way of heaplight.targets.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::dotnet {

struct ProjectReport {
  std::filesystem::path project;
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> other_files;
  std::filesystem::path assets;  ///< What a restore writes.
  std::filesystem::path assembly;
  std::string configuration;
  std::vector<std::string> configurations;
  std::string framework;
  bool is_program = false;
  bool is_testing_platform = false;  ///< It runs its own tests, with Microsoft.Testing.Platform.
  std::filesystem::path run_settings;
  /// How `dotnet run` starts it.
  std::string run_command;
  std::string run_arguments;
  std::filesystem::path run_folder;
};

ProjectReport parse_report(std::string_view text);

/// Those in a folder's files, by project.
std::vector<ProjectReport> read_reports(const std::filesystem::path& folder);

}  // namespace heaplight::runners::dotnet
