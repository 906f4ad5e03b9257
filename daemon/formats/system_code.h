// Another tool's profile does not say whose code a function is, so its name and file have to tell.
#pragma once

#include <string_view>

namespace heaplight::formats {

/// Whether a function is part of Go's runtime or standard library, or of C++'s. `file` may be empty.
bool is_system_function(std::string_view name, std::string_view file);

}  // namespace heaplight::formats
