// What to build, and as which configuration and framework.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "runners/dotnet/building/sdk.h"
#include "runners/runner.h"

namespace heaplight::runners::dotnet {

struct Target {
  Sdk sdk;
  std::filesystem::path project;  ///< Or the source of a program of one file.
  std::string configuration;      ///< Empty for the project's default.
  std::string framework;          ///< Empty for the newest that can run here.
  std::vector<std::string> flags;
  std::filesystem::path folder;  ///< Where `dotnet` runs: global.json is found from there.

  [[nodiscard]] bool is_one_file() const { return project.extension() == ".cs"; }
  /// `dotnet build` of it, with these arguments too.
  [[nodiscard]] Command build_command(const std::vector<std::string>& arguments) const;
  /// Takes -c and -f out of the flags, and keeps the others.
  void add_flags(std::span<const std::string> more);
};

/// As the request says, or as the user chose before, or else as Release. Runs nothing.
/// Throws NotInBuild if the file is in no project.
Target target_of(const TestRequest& request);

/// Checks the request's choice of a build against the project, and keeps it for later requests.
void remember_choice(const TestRequest& request, const Target& target, RunHost& host);

/// The target's framework, or the best of the project's; empty if the project has just one.
std::string framework_to_build(const Target& target, RunHost& host);

/// The newest that has a runtime, or else the newest of .NET; empty if none can run on Linux.
std::string best_framework(const std::vector<std::string>& frameworks, const std::vector<int>& runtime_versions);

}  // namespace heaplight::runners::dotnet
