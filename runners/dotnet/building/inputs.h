// Tells whether a restore or a build has anything to do. MSBuild itself takes seconds to find that out.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "runners/dotnet/building/report.h"

namespace heaplight::runners::dotnet {

using Files = std::set<std::filesystem::path>;

struct Inputs {
  /// The projects, what they import, and the settings of NuGet and the SDK.
  Files project_files;
  /// What the projects name. With `project_files`, these are what a user would call the inputs.
  Files items;
  /// All else in the projects' folders, since a wildcard or a target may read it.
  Files neighbours;
  /// False if there is an import that only MSBuild can follow.
  bool are_all_known = true;
};

Inputs find_inputs(std::span<const ProjectReport> reports);

/// Differs whenever one of the files does, or comes or goes.
std::string stamp_of(const Files& files);

bool any_changed_since(const Files& files, std::filesystem::file_time_type time);

}  // namespace heaplight::runners::dotnet
