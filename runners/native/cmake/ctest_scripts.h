// Tells whether CTest would list the same tests as before, without running it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace heaplight::runners::native::cmake {

/// A text that changes whenever the tests of `executable` in `folder` may. Nothing if the folder's scripts do more
/// than declare tests, since their result may then depend on anything.
std::optional<std::string> stamp_of_tests(const std::filesystem::path& folder, const std::filesystem::path& executable);

}  // namespace heaplight::runners::native::cmake
