// Finds projects, and the files that may belong to one, without running MSBuild.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace heaplight::runners::dotnet {

/// Those of C#, F# and Visual Basic, sorted.
std::vector<std::filesystem::path> projects_in(const std::filesystem::path& folder);

/// The nearest at or above a source file, or else one of its solution that links to it.
std::optional<std::filesystem::path> project_of(const std::filesystem::path& source);

/// The nearest folder, from `folder` up, that has a solution or is a repository's top.
std::optional<std::filesystem::path> solution_folder_of(const std::filesystem::path& folder);

/// Sorted, and without bin/, obj/, hidden folders and the like.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

}  // namespace heaplight::runners::dotnet
