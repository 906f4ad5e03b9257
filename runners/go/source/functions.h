// The top-level functions of a Go file. The text need not compile.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runners/go/source/lexer.h"

namespace heaplight::runners::go {

struct Parameter {
  std::string name;  ///< Empty if it has none; may be "_".
  std::string type;  ///< Without spaces: "*testing.T".
};

struct Function {
  std::string name;
  std::string receiver;  ///< The type of a method, without its star.
  std::vector<Parameter> parameters;
  std::size_t body_offset = 0;  ///< In bytes, just after the opening brace.
  int line = 0;                 ///< From 1.
  int end_line = 0;
  TokenRange body;  ///< Between its braces.
};

struct FileOutline {
  std::string package;
  std::size_t package_end_offset = 0;  ///< In bytes, just after the package's name.
  std::vector<Function> functions;     ///< Those with a body.
};

FileOutline outline_of(std::string_view text);
FileOutline outline_of(const Tokens& tokens);

}  // namespace heaplight::runners::go
