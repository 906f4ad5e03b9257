// Picks the line that matters out of a failed build's output.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace heaplight::runners::native::cmake {

/// The first error of a compiler, a linker or CMake, or else the last words. It is one line.
/// A path that is relative to `folder` is made absolute, so that an editor can open it.
std::string first_error(std::string_view output, const std::filesystem::path& folder);

}  // namespace heaplight::runners::native::cmake
