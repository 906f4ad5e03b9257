// Finds where C#'s comments, characters and strings end.
#pragma once

#include <cstddef>
#include <string_view>

namespace heaplight::runners::dotnet::source {

/// The length of the comment that `text` starts with, or 0.
std::size_t comment_size(std::string_view text);

/// The length of the character or string that `text` starts with, or 0. One that is not closed ends with its line,
/// unless it is of a kind that may have many.
std::size_t literal_size(std::string_view text);

}  // namespace heaplight::runners::dotnet::source
