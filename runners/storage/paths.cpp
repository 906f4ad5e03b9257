#include "runners/storage/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace heaplight::runners {

bool is_same(const fs::path& left, const fs::path& right) {
  std::error_code ignored;
  return fs::equivalent(left, right, ignored);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path tidy(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path real(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return tidy(error ? path : resolved);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && file.native().starts_with((folder / "").native());
}

std::vector<fs::path> folders_from(const fs::path& folder) {
  std::vector<fs::path> folders{folder};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  return folders;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

fs::path unused_path_in(const fs::path& folder, std::string_view prefix) {
  std::random_device random;
  return folder / fmt::format("{}-{:08x}{:08x}", prefix, random(), random());
}

}  // namespace heaplight::runners
