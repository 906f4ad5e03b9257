// Finds the new-expression behind a call to `operator new`, given the position that the compiler recorded.
#pragma once

#include <string>
#include <vector>

#include "runners/native/source/lexer.h"

namespace heaplight::runners::native {

/// `new shop::Box<int>*[n]`
struct NewExpression {
  std::vector<std::string> name;  ///< {"shop", "Box"}, or for a built-in type its words: {"unsigned long"}.
  std::string arguments;          ///< "<int>", without spaces.
  int pointers = 0;
  bool is_array = false;

  bool operator==(const NewExpression&) const = default;
};

/// Those that the position can stand for. Clang records an expression's start. GCC records its end, or
/// else a place in the statement around it. A column of 0 is the whole line.
std::vector<NewExpression> new_expressions_at(const std::vector<Token>& tokens, int line, int column);

}  // namespace heaplight::runners::native
