// Splits C# text into tokens. The text need not compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace heaplight::runners::dotnet::source {

struct Token {
  enum class Kind : std::uint8_t {
    word,     ///< An identifier, with its `@` if it has one, a keyword or a number.
    literal,  ///< A string with all that it interpolates, or a character.
    symbol,   ///< "=>", or one character of punctuation.
    end,      ///< What lies beyond the text.
  };

  std::string_view text;
  int line = 0;    ///< From 1.
  int indent = 0;  ///< Of its line.
  Kind kind = Kind::end;
  bool starts_line = false;
  /// The index of the token after this one or, if this one opens a bracket, after all that the bracket holds.
  std::size_t next = 0;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool is_access() const { return is("public") || is("private") || is("protected") || is("internal"); }
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
};

/// Without comments and directives, and with no bracket matched yet. Only a build knows which branch of an `#if` holds,
/// so all are there but those that are plainly false, and those that would open or close a bracket a second time.
std::vector<Token> lex(std::string_view text);

}  // namespace heaplight::runners::dotnet::source
