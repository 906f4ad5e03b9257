#include "runners/dart/source/lexer.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace heaplight::runners::dart {
namespace {

using Kind = Token::Kind;

/// 0 unless `rest` starts with a comment. Block comments nest.
std::size_t comment_length(std::string_view rest) {
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (!rest.starts_with("/*")) return 0;
  std::size_t length = 2;
  for (int depth = 1; depth > 0 && length < rest.size();) {
    const std::string_view pair = rest.substr(length, 2);
    const int step = static_cast<int>(pair == "/*") - static_cast<int>(pair == "*/");
    depth += step;
    length += step == 0 ? 1 : 2;
  }
  return length;
}

/// A string that is open, or else a brace within an interpolation.
struct Nesting {
  std::string_view quote;
  bool is_raw = false;
};

/// Has no quote unless `rest` starts with a string.
Nesting string_opened_by(std::string_view rest) {
  const bool is_raw = rest.starts_with('r');
  if (is_raw) rest.remove_prefix(1);
  if (rest.starts_with("'''") || rest.starts_with(R"(""")")) return {rest.substr(0, 3), is_raw};
  return {rest.substr(0, rest.starts_with('\'') || rest.starts_with('"') ? 1 : 0), is_raw};
}

/// Returns how many bytes it has dealt with, as does the next. A string that is not closed ends with its line.
std::size_t step_in_string(std::string_view rest, std::vector<Nesting>& open) {
  const auto [quote, is_raw] = open.back();
  const bool is_closed = rest.starts_with(quote);
  if (is_closed || (quote.size() == 1 && rest.starts_with('\n'))) {
    open.pop_back();
    return is_closed ? quote.size() : 0;
  }
  if (is_raw) return 1;
  if (!rest.starts_with("${")) return rest.starts_with('\\') ? 2 : 1;
  open.emplace_back();
  return 2;
}

std::size_t step_in_code(std::string_view rest, std::vector<Nesting>& open) {
  if (const Nesting string = string_opened_by(rest); !string.quote.empty()) {
    open.push_back(string);
    return string.quote.size() + (string.is_raw ? 1 : 0);
  }
  if (rest.starts_with('{')) open.emplace_back();
  if (rest.starts_with('}')) open.pop_back();
  return std::max<std::size_t>(comment_length(rest), 1);
}

std::size_t string_length(std::string_view rest) {
  std::vector<Nesting> open;
  std::size_t length = step_in_code(rest, open);
  while (!open.empty() && length < rest.size()) {
    length += (open.back().quote.empty() ? step_in_code : step_in_string)(rest.substr(length), open);
  }
  return std::min(length, rest.size());
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<Token> read() && {
    std::string_view rest = text_;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
    if (rest.starts_with("#!")) rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
    while (!rest.empty()) {
      const std::string_view taken = rest.substr(0, take(rest));
      rest.remove_prefix(taken.size());
      line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    }
    tokens_.close_all(text_.size());
    return std::move(tokens_).take();
  }

 private:
  std::size_t take(std::string_view rest) {
    const char first = rest.front();
    if (std::isspace(static_cast<unsigned char>(first)) != 0) return 1;
    if (const std::size_t length = comment_length(rest); length > 0) return length;
    if (!string_opened_by(rest).quote.empty()) return add(Kind::string, rest.substr(0, string_length(rest)));
    if (is_word_character(first)) {
      return add(Kind::word, {rest.begin(), std::ranges::find_if_not(rest, is_word_character)});
    }
    return add(Kind::symbol, rest.substr(0, rest.starts_with("=>") ? 2 : 1));
  }

  std::size_t add(Kind kind, std::string_view text) {
    tokens_.add({kind, line_, text, static_cast<std::size_t>(text.data() - text_.data())});
    return text.size();
  }

  std::string_view text_;
  int line_ = 1;
  lexing::BalancedTokens tokens_;
};

}  // namespace

bool is_word_character(char character) {
  return character == '_' || character == '$' || std::isalnum(static_cast<unsigned char>(character)) != 0;
}

Tokens tokenize(std::string_view text) { return Tokens(Lexer(text).read()); }

}  // namespace heaplight::runners::dart
