// Asks about paths without throwing. A build, the editor and the user may each spell one through other symbolic links.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace heaplight::runners {

namespace fs = std::filesystem;

bool is_same(const fs::path& left, const fs::path& right);
bool is_file(const fs::path& path);

/// Without `..` or a trailing slash.
fs::path tidy(const fs::path& path);
/// Without symbolic links too, as far as it exists.
fs::path real(const fs::path& path);

/// By spelling alone. A folder is within itself.
bool is_within(const fs::path& path, const fs::path& folder);
/// By spelling alone, at any depth. Nothing lies in itself, or in a folder without a name.
bool lies_in(const fs::path& file, const fs::path& folder);

/// `folder` itself, then each folder above it.
std::vector<fs::path> folders_from(const fs::path& folder);
/// Sorted, and empty if `folder` cannot be read.
std::vector<fs::path> entries_of(const fs::path& folder);

/// A name in `folder` that starts with `prefix` and that nobody can guess. It makes nothing.
fs::path unused_path_in(const fs::path& folder, std::string_view prefix);

}  // namespace heaplight::runners
