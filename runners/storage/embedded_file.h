// A source file that travels inside the binary. See embed.cmake.
#pragma once

#include <string_view>

namespace heaplight::runners {

struct EmbeddedFile {
  std::string_view name;  ///< Relative to the embedded folder.
  std::string_view text;
};

}  // namespace heaplight::runners
