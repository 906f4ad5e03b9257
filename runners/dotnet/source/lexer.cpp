#include "runners/dotnet/source/lexer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "runners/dotnet/source/literals.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet::source {
namespace {

/// The length of the space that `text` starts with, if that is one character of it.
std::size_t space_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return first <= ' ' ? 1 : 0;
  // These come with code that is pasted from a page, and the compiler accepts them.
  for (const std::string_view space : {"\u00A0", "\u202F", "\u3000", "\uFEFF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t word_size(std::string_view text) {
  std::size_t size = text.starts_with('@') ? 1 : 0;
  for (; size < text.size(); ++size) {
    const auto byte = static_cast<unsigned char>(text[size]);
    const bool is_letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
    const bool is_foreign = byte >= 0x80 && space_size(text.substr(size)) == 0;
    if (!is_letter && !is_foreign && byte != '_' && (byte < '0' || byte > '9')) break;
  }
  return size;
}

/// Follows `#if` and the directives that go with it.
class Conditions {
 public:
  [[nodiscard]] bool is_skipping() const { return !open_.empty() && open_.back().is_skipping; }

  /// `depth` is the number of brackets that are open.
  void read(std::string_view directive, int depth) {
    const std::vector<std::string> words = split(directive.substr(0, directive.find("//")), "# \t\r()");
    if (words.empty()) return;
    if (words[0] == "if") {
      open_.push_back({.depth = depth, .is_settled = is_skipping()});
    } else if (open_.empty() || (words[0] != "elif" && words[0] != "else" && words[0] != "endif")) {
      return;
    }
    if (words[0] == "endif") {
      open_.pop_back();
      return;
    }
    Condition& condition = open_.back();
    const auto is = [&](std::string_view constant) { return words.size() == 2 && words[1] == constant; };
    condition.is_skipping = condition.is_settled || depth != condition.depth || is("false");
    condition.is_settled = condition.is_settled || is("true");
  }

 private:
  struct Condition {
    int depth = 0;
    bool is_settled = false;  ///< No further branch can hold.
    bool is_skipping = false;
  };

  std::vector<Condition> open_;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text), text_size_(text.size()) {}

  std::vector<Token> read() && {
    while (!rest_.empty()) step();
    return std::move(tokens_);
  }

 private:
  void step() {
    constexpr int tab_width = 4;
    if (const std::size_t space = space_size(rest_)) {
      if (starts_line_ && rest_[0] != '\xEF') indent_ += rest_[0] == '\t' ? tab_width : 1;
      advance(space);
    } else if (conditions_.is_skipping() || (starts_line_ && rest_[0] == '#')) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      if (line.starts_with('#')) conditions_.read(line, depth_);
      advance(line.size());
    } else if (const std::size_t comment = comment_size(rest_)) {
      advance(comment);
    } else if (const std::size_t literal = literal_size(rest_)) {
      add(Token::Kind::string, literal);
    } else if (const std::size_t word = word_size(rest_)) {
      add(Token::Kind::word, word);
    } else {
      add(Token::Kind::symbol, rest_.starts_with("=>") ? 2 : 1);
    }
  }

  void add(Token::Kind kind, std::size_t size) {
    const Token token{
        {kind, line_, rest_.substr(0, size), text_size_ - rest_.size(), tokens_.size() + 1}, indent_, starts_line_};
    tokens_.push_back(token);
    depth_ += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
    advance(size);
    starts_line_ = false;
  }

  void advance(std::size_t size) {
    if (rest_[0] == '\n') {
      starts_line_ = true;
      indent_ = 0;
    }
    line_ += static_cast<int>(std::ranges::count(rest_.substr(0, size), '\n'));
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  std::size_t text_size_;
  std::vector<Token> tokens_;
  Conditions conditions_;
  int line_ = 1;
  int indent_ = 0;
  int depth_ = 0;
  bool starts_line_ = true;
};

}  // namespace

std::vector<Token> lex(std::string_view text) { return Lexer(text).read(); }

}  // namespace heaplight::runners::dotnet::source
