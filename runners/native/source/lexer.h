// Splits C++ text into tokens. The text need not compile, and macros are not expanded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::native {

struct Token {
  enum class Kind : std::uint8_t {
    word,     ///< An identifier, a keyword or a number.
    literal,  ///< A string or character. The text is what stands between its delimiters.
    symbol,   ///< One character of punctuation.
    include,  ///< An #include directive. The text is the name of the file.
  };

  Kind kind = Kind::symbol;
  std::string text;
  int line = 0;         ///< From 1.
  int column = 0;       ///< From 1, in bytes, as compilers count.
  bool is_raw = false;  ///< A literal in which a backslash is only a backslash.

  [[nodiscard]] bool is(char symbol) const { return kind == Kind::symbol && text.front() == symbol; }
};

/// Leaves out comments, other directives with their bodies, and branches that `#if 0` or `#if 1` rules out.
std::vector<Token> tokenize(std::string_view text);

}  // namespace heaplight::runners::native
