// Picks the line that matters out of a failed build's output.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::native {

/// The first error of a compiler, a linker or a build system, or else the last words. It is one line.
/// A path that is relative to `folder`, or to one that the tool has entered, is made absolute for an editor to open.
std::string first_error(std::string_view output, const std::filesystem::path& folder);

/// The files that exist and that messages point to, as in `FILE:LINE`.
std::vector<std::filesystem::path> files_named_in(std::string_view output, const std::filesystem::path& folder);

}  // namespace heaplight::runners::native
