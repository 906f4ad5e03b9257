#pragma once

#include <functional>
#include <string_view>

namespace heaplight::formats {

/// Takes a file a piece at a time, so that the whole of it is never in memory.
using ByteSink = std::function<void(std::string_view)>;

}  // namespace heaplight::formats
