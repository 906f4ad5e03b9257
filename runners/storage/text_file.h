// Reads and writes small files whole.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heaplight::runners {

/// Nothing unless it is a regular file that can be read.
std::optional<std::string> read_text(const std::filesystem::path& file);

/// Makes the file's folders too. A reader sees the old text or the new, never a part. Throws UserError.
void write_text(const std::filesystem::path& file, std::string_view text);

/// Throws UserError.
void make_folder(const std::filesystem::path& folder);

}  // namespace heaplight::runners
