// Where runs are kept when the user names no file: outside any project, and bounded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace heaplight::workspace {

/// A new name in the `runs` of a cache folder, which is made if need be. Throws UserError.
std::filesystem::path new_cached_run_path(const std::filesystem::path& cache, std::string_view title);

struct CacheLimits {
  std::size_t files = 100;
  std::uintmax_t bytes = 1'000'000'000;
};

/// Removes the oldest files that are over the limits, but never the newest or one that is being written.
/// Several processes may do so at once.
void prune_run_cache(const std::filesystem::path& folder, CacheLimits limits = {});

}  // namespace heaplight::workspace
