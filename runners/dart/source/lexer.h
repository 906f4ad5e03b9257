// Splits Dart text into tokens. The text need not compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace heaplight::runners::dart {

struct Token {
  enum class Kind : std::uint8_t {
    word,    ///< An identifier, a keyword or a number.
    string,  ///< With its `r`, its quotes and all that is interpolated.
    symbol,  ///< "=>", or one character of punctuation.
    end,     ///< What lies beyond the text.
  };

  Kind kind = Kind::end;
  std::string_view text;
  int line = 0;  ///< From 1.
  /// The index of the token after this one or, if this one opens a bracket, after the one that closes it.
  std::size_t next = 0;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
};

/// Without comments. Every bracket has a partner, even if the text gives it none.
class Tokens {
 public:
  /// The text must outlive the tokens.
  explicit Tokens(std::string_view text);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Any index will do, even that before the first.
  const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

 private:
  std::vector<Token> tokens_;
  Token end_;
};

/// Whether it may stand in an identifier.
bool is_word_character(char character);

}  // namespace heaplight::runners::dart
