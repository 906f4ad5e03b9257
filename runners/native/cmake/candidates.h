// Finds the user's build folders and presets. Nothing is run or written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runners/native/cmake/cache.h"
#include "runners/native/cmake/presets.h"
#include "runners/native/cmake/projects.h"

namespace heaplight::runners::native::cmake {

/// A way to build a project: a folder, a preset, both, or with neither, CMake's defaults.
struct Candidate {
  Project project;
  std::string label;             ///< How the user names it, as in `--build`.
  std::filesystem::path folder;  ///< Empty if it has none of its own.
  std::string preset;
  Cache options;  ///< The folder's cache if it is configured, or else the preset's.
  Environment environment;
  bool is_configured = false;
  std::vector<std::string> flags;  ///< What the user adds for this run, which only a private build takes.
};

std::vector<Candidate> find_candidates(const std::vector<Project>& projects);

/// The build that is configured in `folder`, of whichever project.
std::optional<Candidate> candidate_at(const std::filesystem::path& folder);

}  // namespace heaplight::runners::native::cmake
