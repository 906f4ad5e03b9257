// Turns the options of the user's build into those of a private one that has debug information.
#pragma once

#include <filesystem>

#include "runners/native/cmake/cache.h"

namespace heaplight::runners::native::cmake {

/// `user_folder` is the user's build folder, or empty. The private build may read from it, but never writes there.
Cache private_options(const Cache& user_options, const std::filesystem::path& user_folder);

}  // namespace heaplight::runners::native::cmake
