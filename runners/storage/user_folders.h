// Where Heaplight keeps files of its own, outside the user's projects. The folders need not exist yet.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace heaplight::runners {

/// For what can be made again. If the user may not write the usual one, it is the spare.
std::filesystem::path cache_folder();

/// A folder among the temporary files that only this user can enter, which is made now. Throws UserError.
std::filesystem::path spare_cache_folder();

/// For what the user has chosen.
std::filesystem::path state_folder();

/// A file name that starts with the project's own, and is the same whenever both arguments are.
std::string name_for(const std::filesystem::path& project, std::string_view variant = {});

}  // namespace heaplight::runners
