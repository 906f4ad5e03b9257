// Which tests a ranking or a check runs. Choosing them may take a build, to ask their framework.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "daemon/workspace/budgets/batch.h"

namespace heaplight::workspace {

struct TestSelection {
  std::vector<BatchTest> tests;  ///< By file and line.
  /// Those that have a budget too, but are outside the path.
  std::vector<BatchTest> others;
  /// Files with tests that were passed over.
  std::vector<std::filesystem::path> in_no_build;
};

/// A file itself, or the sources below a folder that are not vendored: a library brings its tests along, and they are
/// not the user's to run. `path` is as `project_path` gives it. Throws UserError.
std::vector<std::filesystem::path> own_sources(const std::filesystem::path& path);

/// The enabled tests of a file, or of the user's own files below a folder. Throws UserError if there are none.
TestSelection all_tests(const std::filesystem::path& path, Batch& batch);

/// Those that have a budget; nothing if the settings have no budgets at all. Throws UserError for a budget that fits no
/// test of the project, within `path` or not.
std::optional<TestSelection> budgeted_tests(const std::filesystem::path& path, Batch& batch);

}  // namespace heaplight::workspace
