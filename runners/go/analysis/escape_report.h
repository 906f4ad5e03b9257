// Puts what the compiler prints under -m=2 into words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::go {

struct Escape {
  struct Step {
    std::string text;
    int line = 0;  ///< 0 unless it is another line of the same file.
  };

  std::string file;  ///< As it was printed.
  int line = 0;
  std::string text;
  std::vector<Step> steps;
};

/// One for each value that escapes, however often its file was compiled. Other lines are passed over.
std::vector<Escape> read_escapes(std::string_view output);

/// What is left of the output of a build that has succeeded, such as the warnings of a C compiler or the linker.
std::string without_report(std::string_view output);

}  // namespace heaplight::runners::go
