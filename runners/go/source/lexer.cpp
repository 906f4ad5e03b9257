#include "runners/go/source/lexer.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace heaplight::runners::go {
namespace {

using Kind = Token::Kind;

bool is_letter(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0;
}

/// Up to and with `closer`, or all that is left.
std::size_t length_through(std::string_view rest, std::string_view closer, std::size_t from) {
  const std::size_t at = rest.find(closer, from);
  return at == std::string_view::npos ? rest.size() : at + closer.size();
}

/// One that is not closed ends with its line.
std::size_t quoted_length(std::string_view rest) {
  std::size_t length = 1;
  for (bool is_escaped = false; length < rest.size() && rest[length] != '\n'; ++length) {
    if (!is_escaped && rest[length] == rest.front()) return length + 1;
    is_escaped = !is_escaped && rest[length] == '\\';
  }
  return length;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<Token> read() && {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text_.starts_with(byte_order_mark)) offset_ = byte_order_mark.size();
    while (offset_ < text_.size()) {
      const std::string_view rest = text_.substr(offset_);
      const std::string_view taken = rest.substr(0, take(rest));
      offset_ += taken.size();
      line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    }
    close_all();
    return std::move(tokens_).take();
  }

 private:
  /// Returns how many bytes it has dealt with.
  std::size_t take(std::string_view rest) {
    const char first = rest.front();
    if (first == '\n') end_line();
    if (std::isspace(static_cast<unsigned char>(first)) != 0) return 1;
    if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
    if (rest.starts_with("/*")) {
      const std::string_view comment = rest.substr(0, length_through(rest, "*/", 2));
      if (comment.find('\n') != std::string_view::npos) end_line();
      return comment.size();
    }
    if (first == '`') return add(Kind::string, rest.substr(0, length_through(rest, "`", 1)));
    if (first == '"') return add(Kind::string, rest.substr(0, quoted_length(rest)));
    if (first == '\'') return add(Kind::word, rest.substr(0, quoted_length(rest)));
    if (is_letter(first)) {
      if (starts_declaration(rest)) close_all();
      return add(Kind::word, {rest.begin(), std::ranges::find_if_not(rest, is_letter)});
    }
    return add(Kind::symbol, rest.substr(0, rest.starts_with(":=") ? 2 : 1));
  }

  [[nodiscard]] bool starts_declaration(std::string_view rest) const {
    constexpr std::string_view keyword = "func ";
    if (!tokens_.has_open_bracket() || text_[offset_ - 1] != '\n' || !rest.starts_with(keyword)) return false;
    return rest.size() > keyword.size() && (is_letter(rest[keyword.size()]) || rest[keyword.size()] == '(');
  }

  std::size_t add(Kind kind, std::string_view text) {
    tokens_.add({kind, line_, text, offset_});
    return text.size();
  }

  void end_line() {
    if (tokens_.last() == nullptr) return;
    const Token& last = *tokens_.last();
    const bool steps =
        text_.substr(0, last.offset + 1).ends_with("++") || text_.substr(0, last.offset + 1).ends_with("--");
    if (last.kind != Kind::symbol || last.closes() || (steps && !last.is(";"))) add(Kind::symbol, ";");
  }

  void close_all() {
    if (!tokens_.has_open_bracket()) return;
    tokens_.close_all(offset_);
    tokens_.add({Kind::symbol, tokens_.last()->line, ";", offset_});
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  int line_ = 1;
  lexing::BalancedTokens tokens_;
};

}  // namespace

Tokens::Tokens(std::string_view text) : TokenList(Lexer(text).read()) {}

std::vector<TokenRange> Tokens::split(TokenRange range, std::string_view separator) const {
  std::vector<TokenRange> parts;
  for (std::size_t begin = range.begin; begin < range.end;) {
    std::size_t end = begin;
    while (end < range.end && !(*this)[end].is(separator)) end = (*this)[end].next;
    if (end > begin) parts.push_back({begin, end});
    begin = end + 1;
  }
  return parts;
}

}  // namespace heaplight::runners::go
