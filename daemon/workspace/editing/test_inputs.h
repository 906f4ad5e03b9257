// Which saves concern a test.
#pragma once

#include <filesystem>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/workspace/tests.h"

namespace heaplight::workspace {

/// The real paths of the files that the test was last built from; none if that cannot be told. It builds nothing
/// and asks nobody, but may wait for a build that is under way.
std::set<std::filesystem::path> find_inputs(const TestChoice& choice, const std::stop_token& stop);

/// A folder among the inputs stands for each file under it that the test's runner handles, since its build takes in
/// new files by itself.
bool is_input(const std::filesystem::path& real, const std::filesystem::path& test_file,
              const std::set<std::filesystem::path>& inputs);

/// For when the inputs are unknown: whether the test's runner handles the file, or one of the folders holds it.
bool may_be_input(const std::filesystem::path& real, const std::filesystem::path& test_file,
                  const std::vector<std::string>& folders);

}  // namespace heaplight::workspace
