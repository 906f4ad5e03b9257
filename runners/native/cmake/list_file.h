// Reads the commands of a CMakeLists.txt without running them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::native::cmake {

struct ListCommand {
  std::string name;                    ///< In lower case.
  std::vector<std::string> arguments;  ///< Without their quotes; variables are not expanded.
};

std::vector<ListCommand> parse_list_file(std::string_view text);

}  // namespace heaplight::runners::native::cmake
