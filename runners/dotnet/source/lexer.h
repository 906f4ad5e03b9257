// Splits C# text into tokens. The text need not compile.
#pragma once

#include <string_view>
#include <vector>

#include "runners/source_tokens.h"

namespace heaplight::runners::dotnet::source {

/// A word keeps its `@`, a character is a string, and "=>" is one symbol.
struct Token : lexing::Token {
  int indent = 0;  ///< Of its line.
  bool starts_line = false;

  [[nodiscard]] bool is_access() const { return is("public") || is("private") || is("protected") || is("internal"); }
};

/// Without comments and directives, and with no bracket matched yet. Only a build knows which branch of an `#if` holds,
/// so all are there but those that are plainly false, and those that would open or close a bracket a second time.
std::vector<Token> lex(std::string_view text);

}  // namespace heaplight::runners::dotnet::source
