// Puts what the compiler prints under -m=2 into words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::go {

struct Escape {
  std::string file;  ///< As it was printed.
  int line = 0;
  std::string text;
  std::vector<std::string> steps;
};

/// One for each value that escapes, however often its file was compiled. Other lines are passed over.
std::vector<Escape> read_escapes(std::string_view output);

}  // namespace heaplight::runners::go
