// What the lexers of Go, Dart and C# share: tokens that point into a text, and brackets that know their partners.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace heaplight::runners::lexing {

struct Token {
  enum class Kind : std::uint8_t {
    word,    ///< An identifier, a keyword or a number.
    string,  ///< With its prefix, its quotes and all that is interpolated.
    symbol,  ///< One character of punctuation, or an operator that the language's lexer keeps whole.
    end,     ///< What lies beyond the text.
  };

  Kind kind = Kind::end;
  int line = 0;  ///< From 1.
  std::string_view text;
  std::size_t offset = 0;  ///< In bytes.
  /// The index of the token after this one or, if this one opens a bracket, after all that the bracket holds.
  std::size_t next = 0;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
  /// Of a token that opens a bracket.
  [[nodiscard]] std::string_view closer() const { return is("(") ? ")" : is("[") ? "]" : "}"; }
};

/// Indexes of tokens, from `begin` and before `end`.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// The text must outlive it.
template <class AnyToken = Token>
class TokenList {
 public:
  explicit TokenList(std::vector<AnyToken> tokens) : tokens_(std::move(tokens)) { end_.next = tokens_.size() + 1; }

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Any index will do, even that before the first.
  const AnyToken& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

 private:
  std::vector<AnyToken> tokens_;
  AnyToken end_;
};

/// Collects tokens so that every bracket has a partner, even if the text gives it none.
class BalancedTokens {
 public:
  /// Null before the first.
  [[nodiscard]] const Token* last() const { return tokens_.empty() ? nullptr : &tokens_.back(); }
  [[nodiscard]] bool has_open_bracket() const { return !open_.empty(); }

  /// A brace closes what is open inside it. Any other closing bracket that does not fit is left out.
  void add(Token token) {
    if (!token.closes()) {
      if (token.opens()) open_.push_back(tokens_.size());
      return append(token);
    }
    while (token.is("}") && has_open_bracket() && !tokens_[open_.back()].is("{")) close_innermost(token);
    if (has_open_bracket() && token.is(tokens_[open_.back()].closer())) close_innermost(token);
  }

  /// On the line of the last token.
  void close_all(std::size_t offset) {
    while (has_open_bracket()) close_innermost({.line = tokens_.back().line, .offset = offset});
  }

  std::vector<Token> take() && { return std::move(tokens_); }

 private:
  void append(Token token) {
    token.next = tokens_.size() + 1;
    tokens_.push_back(token);
  }

  void close_innermost(const Token& place) {
    append({Token::Kind::symbol, place.line, tokens_[open_.back()].closer(), place.offset});
    tokens_[open_.back()].next = tokens_.size();
    open_.pop_back();
  }

  std::vector<Token> tokens_;
  std::vector<std::size_t> open_;
};

}  // namespace heaplight::runners::lexing
