// Builds a project in its own bin/ and obj/, as `dotnet build` does, unless nothing has changed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/dotnet/building/report.h"
#include "runners/dotnet/building/target.h"
#include "runners/storage/folder_lock.h"

namespace heaplight::runners::dotnet {

struct Built {
  ProjectReport report;
  std::filesystem::path root;  ///< It holds the project and those that it refers to.
  std::string stamp;           ///< Differs whenever the outputs do.
  /// Keeps the next build from replacing the outputs under a test.
  FolderLock in_use;
};

/// Throws UserError if it fails.
Built build(const Target& target, RunHost& host);

/// What an earlier build, of anyone's, has left. Throws UserError if there is nothing.
Built find_built(const Target& target, RunHost& host);

/// The real paths of what it was last built from, and of the settings that it runs with. Its projects' folders are
/// among them, since a new file there is an input too.
std::vector<std::filesystem::path> inputs_of(const Target& target);

}  // namespace heaplight::runners::dotnet
