#pragma once

#include <string_view>

namespace heaplight::profile {

/// Whether a source file, executable or library is the user's own, and not installed or fetched.
/// Only the path is looked at. `project_root` may be empty.
bool is_user_path(std::string_view path, std::string_view project_root);

}  // namespace heaplight::profile
