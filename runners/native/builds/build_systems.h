// What Heaplight knows of Make, Meson and Bazel, from their files alone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/error.h"
#include "runners/native/test_program.h"

namespace heaplight::runners::native {

/// Where a custom build has put an executable, and what follows from that.
struct BuildLayout {
  std::filesystem::path project;
  std::filesystem::path folder;  ///< The project, unless the build has a folder that holds no sources.
  std::string configuration;
  std::vector<Invocation> invocations;  ///< At least one.
  std::string how_to_add_debug_information;
};

/// For a launch with a custom build. The paths are real.
BuildLayout layout_of(const Launch& launch);

/// The files that describe a build in `folder`, for any of these systems.
std::vector<std::filesystem::path> build_files_in(const std::filesystem::path& folder);

/// Shows the settings that the project of `file` needs. Nothing if no folder above it has a build file.
std::optional<UserError> missing_settings_error(const std::filesystem::path& file);

}  // namespace heaplight::runners::native
