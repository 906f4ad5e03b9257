// A candidate that CMake has configured, with the executables that it makes of a file.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "runners/native/cmake/build_folder.h"
#include "runners/native/cmake/candidates.h"
#include "runners/native/test_program.h"

namespace heaplight::runners::native::cmake {

struct OpenBuild {
  Candidate origin;
  BuildFolder folder;
  std::vector<Executable> executables;  ///< The best comes first.
  std::optional<Problem> why_private;   ///< Set for a private build, and only then.
};

/// The candidate in its own folder. One that has none, one with added flags, or an unconfigured preset that would
/// have no debug information, is opened privately.
OpenBuild open_build(Candidate candidate, const std::filesystem::path& file, RunHost& host);

OpenBuild open_privately(Candidate origin, const std::filesystem::path& file, RunHost& host);

}  // namespace heaplight::runners::native::cmake
