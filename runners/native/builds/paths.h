// Compares paths that a build, the editor and the user may each have spelled through other symbolic links.
#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

namespace heaplight::runners::native {

namespace fs = std::filesystem;

inline bool is_same(const fs::path& left, const fs::path& right) {
  std::error_code ignored;
  return fs::equivalent(left, right, ignored);
}

inline bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Without `..` or a trailing slash.
inline fs::path tidy(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// Without symbolic links too, as far as it exists.
inline fs::path real(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return tidy(error ? path : resolved);
}

/// By spelling alone. A folder is within itself.
inline bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// Sorted, and empty if `folder` cannot be read.
inline std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace heaplight::runners::native
