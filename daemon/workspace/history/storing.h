// How a run gets into its test's history. Only a Recording needs this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "daemon/workspace/history/entry_file.h"

namespace heaplight::workspace {

/// Pinned runs are outside them.
struct HistoryLimits {
  std::size_t runs_per_test = 20;
  std::size_t runs = 2000;
  std::uintmax_t bytes = 500'000'000;
};

/// Copies the run file, and then removes old runs until the limits hold. Throws UserError.
void add_to_history(const std::string& test_id, const std::filesystem::path& run, const EntrySummary& summary,
                    HistoryLimits limits = {});

/// The source files of the runs that the test's next run will be compared with.
std::vector<std::string> sources_of_baselines(const std::string& test_id);

}  // namespace heaplight::workspace
