// Turns the options of the user's build into those of a private one that has debug information.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/native/cmake/cache.h"

namespace heaplight::runners::native::cmake {

/// `user_folder` is the user's build folder, or empty. The private build may read from it, but never writes there.
Cache private_options(const Cache& user_options, const std::filesystem::path& user_folder);

/// `-DNAME=VALUE` and `-DNAME:TYPE=VALUE` set an option. Any other flag is for the compiler and the linker.
void add_build_flags(const std::vector<std::string>& flags, Cache& options);

}  // namespace heaplight::runners::native::cmake
