// A .runsettings file, and the settings that follow `--` in `dotnet test`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace heaplight::runners::dotnet {

struct RunSettings {
  std::map<std::string, std::string> environment;
  std::vector<std::filesystem::path> adapter_folders;
  /// For the framework, without what chooses tests, starts other processes or measures coverage.
  std::string xml;
};

/// The nearest `.runsettings` from the project's folder up to `root`; empty if there is none.
std::filesystem::path find_run_settings(const std::filesystem::path& project, const std::filesystem::path& root);

/// `file` may be empty. A change is as "NUnit.DefaultTimeout=500". Throws UserError.
RunSettings read_run_settings(const std::filesystem::path& file, const std::vector<std::string>& changes);

}  // namespace heaplight::runners::dotnet
