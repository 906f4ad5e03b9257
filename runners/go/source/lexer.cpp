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

std::string_view closer_of(const Token& opening) {
  if (opening.is("(")) return ")";
  return opening.is("[") ? "]" : "}";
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
    return std::move(tokens_);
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
    if (first == ')' || first == ']' || first == '}') {
      close(rest.substr(0, 1));
      return 1;
    }
    const std::size_t length = add(Kind::symbol, rest.substr(0, rest.starts_with(":=") ? 2 : 1));
    if (tokens_.back().opens()) open_.push_back(tokens_.size() - 1);
    return length;
  }

  [[nodiscard]] bool starts_declaration(std::string_view rest) const {
    constexpr std::string_view keyword = "func ";
    if (open_.empty() || text_[offset_ - 1] != '\n' || !rest.starts_with(keyword)) return false;
    return rest.size() > keyword.size() && (is_letter(rest[keyword.size()]) || rest[keyword.size()] == '(');
  }

  std::size_t add(Kind kind, std::string_view text) {
    tokens_.push_back({kind, text, offset_, line_, tokens_.size() + 1});
    return text.size();
  }

  void end_line() {
    if (tokens_.empty()) return;
    const Token& last = tokens_.back();
    const bool steps =
        text_.substr(0, last.offset + 1).ends_with("++") || text_.substr(0, last.offset + 1).ends_with("--");
    if (last.kind != Kind::symbol || last.closes() || (steps && !last.is(";"))) add(Kind::symbol, ";");
  }

  void close_innermost() {
    const std::size_t opening = open_.back();
    open_.pop_back();
    add(Kind::symbol, closer_of(tokens_[opening]));
    tokens_[opening].next = tokens_.size();
  }

  /// A brace closes what is open inside it. Any other bracket that does not fit is left out.
  void close(std::string_view closer) {
    while (closer == "}" && !open_.empty() && !tokens_[open_.back()].is("{")) close_innermost();
    if (!open_.empty() && closer_of(tokens_[open_.back()]) == closer) close_innermost();
  }

  void close_all() {
    if (open_.empty()) return;
    const int line = std::exchange(line_, tokens_.back().line);
    while (!open_.empty()) close_innermost();
    add(Kind::symbol, ";");
    line_ = line;
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  int line_ = 1;
  std::vector<Token> tokens_;
  std::vector<std::size_t> open_;
};

}  // namespace

Tokens::Tokens(std::string_view text) : tokens_(Lexer(text).read()), end_{.next = tokens_.size() + 1} {}

std::vector<TokenRange> Tokens::split(TokenRange range, std::string_view separator) const {
  std::vector<TokenRange> parts;
  for (std::size_t begin = range.begin; begin < range.end;) {
    std::size_t end = begin;
    while (end < range.end && !tokens_[end].is(separator)) end = tokens_[end].next;
    if (end > begin) parts.push_back({begin, end});
    begin = end + 1;
  }
  return parts;
}

}  // namespace heaplight::runners::go
