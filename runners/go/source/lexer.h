// Splits Go text into tokens. The text need not compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace heaplight::runners::go {

struct Token {
  enum class Kind : std::uint8_t {
    word,    ///< An identifier, a keyword, a number or a rune.
    string,  ///< With its quotes.
    symbol,  ///< ":=", or one character of punctuation.
    end,     ///< What lies beyond the text.
  };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;  ///< In bytes.
  int line = 0;            ///< From 1.
  /// The index of the token after this one or, if this one opens a bracket, after the one that closes it.
  std::size_t next = 0;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
};

/// Indexes of tokens, from `begin` and before `end`.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Without comments, and with the semicolons that Go puts at the ends of lines. Brackets that the text leaves open are
/// closed before the next top-level function, so that one being typed does not hide the others.
class Tokens {
 public:
  /// The text must outlive the tokens.
  explicit Tokens(std::string_view text);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Any index will do.
  const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

  /// What stands between the bracket at `opening` and its partner.
  [[nodiscard]] TokenRange inside(std::size_t opening) const { return {opening + 1, (*this)[opening].next - 1}; }
  /// The parts of `range` between separators that are in no further bracket, without the empty ones.
  [[nodiscard]] std::vector<TokenRange> split(TokenRange range, std::string_view separator) const;

 private:
  std::vector<Token> tokens_;
  Token end_;
};

}  // namespace heaplight::runners::go
