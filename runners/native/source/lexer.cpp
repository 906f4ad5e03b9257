#include "runners/native/source/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace heaplight::runners::native {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }

/// The text as the compiler reads it: every line ends in '\n', and continued lines are joined.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) { skip_continuations(); }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] int column() const { return column_; }
  /// The end of the text reads as the end of a line.
  [[nodiscard]] char peek() const { return at_end() || rest_.front() == '\r' ? '\n' : rest_.front(); }

  [[nodiscard]] char peek_second() const {
    Cursor ahead = *this;
    ahead.take();
    return ahead.peek();
  }

  char take() {
    const char letter = take_verbatim();
    skip_continuations();
    return letter;
  }

  /// Takes everything through `end`, and returns what came before. Within a raw string no line is continued.
  std::string take_verbatim_through(std::string_view end) {
    std::string text;
    while (!at_end() && !rest_.starts_with(end)) text += take_verbatim();
    for (std::size_t taken = 0; taken < end.size(); ++taken) take_verbatim();
    skip_continuations();
    return text;
  }

 private:
  char take_verbatim() {
    const char letter = peek();
    if (at_end()) return letter;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    if (letter == '\n') ++line_;
    column_ = letter == '\n' ? 1 : column_ + 1;
    return letter;
  }

  void skip_continuations() {
    while (rest_.starts_with('\\')) {
      const std::size_t next = rest_.find_first_not_of(" \t", 1);
      if (next == std::string_view::npos || (rest_[next] != '\n' && rest_[next] != '\r')) return;
      rest_.remove_prefix(next);
      take_verbatim();
    }
  }

  std::string_view rest_;
  int line_ = 1;
  int column_ = 1;
};

/// Follows #if and its kin. A condition that is not a plain constant may go either way, so both branches count.
class Conditionals {
 public:
  [[nodiscard]] bool is_active() const { return open_.empty() || open_.back().is_active; }

  void follow(std::string_view directive, const std::vector<Token>& condition) {
    const bool opens = directive == "if" || directive == "ifdef" || directive == "ifndef";
    if (opens) open_.push_back({.is_settled = !is_active()});
    if (open_.empty()) return;
    if (directive == "endif") {
      open_.pop_back();
    } else if (opens || directive == "else" || directive.starts_with("elif")) {
      const auto value = directive == "if" || directive == "elif" ? constant(condition) : std::nullopt;
      Level& level = open_.back();
      level.is_active = !level.is_settled && value.value_or(true);
      level.is_settled = level.is_settled || value.value_or(false);
    }
  }

 private:
  struct Level {
    bool is_settled = false;  ///< No later branch can be taken.
    bool is_active = false;
  };

  static std::optional<bool> constant(const std::vector<Token>& condition) {
    std::string text;
    for (const Token& token : condition) {
      if (!token.is('(') && !token.is(')')) text += token.text;
    }
    if (text == "1" || text == "true") return true;
    const bool starts_false = text.starts_with("0&&") && text.find_first_of("|?") == std::string::npos;
    if (text == "0" || text == "false" || starts_false) return false;
    return std::nullopt;
  }

  std::vector<Level> open_;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : cursor_(text) {}

  std::vector<Token> run() {
    for (; !cursor_.at_end(); cursor_.take()) {
      skip_blanks();
      if (cursor_.peek() == '#') {
        read_directive();
        continue;
      }
      while (auto token = next_on_line()) keep(std::move(*token));
    }
    return std::move(tokens_);
  }

 private:
  void keep(Token token) {
    if (conditionals_.is_active()) tokens_.push_back(std::move(token));
  }

  void read_directive() {
    cursor_.take();
    const auto name = next_on_line();
    if (!name) return;
    skip_blanks();
    if (name->text == "include" && (cursor_.peek() == '<' || cursor_.peek() == '"')) {
      keep({Token::Kind::include, read_quoted(cursor_.peek() == '<' ? '>' : '"'), name->line});
    }
    std::vector<Token> rest;
    while (auto token = next_on_line()) rest.push_back(std::move(*token));
    conditionals_.follow(name->text, rest);
  }

  /// Comments too, but not the end of the line.
  void skip_blanks() {
    while (true) {
      if (is_blank(cursor_.peek())) {
        cursor_.take();
      } else if (cursor_.peek() == '/' && cursor_.peek_second() == '/') {
        while (cursor_.peek() != '\n') cursor_.take();
      } else if (cursor_.peek() == '/' && cursor_.peek_second() == '*') {
        cursor_.take();
        cursor_.take();
        while (!cursor_.at_end() && (cursor_.take() != '*' || cursor_.peek() != '/')) {
        }
        cursor_.take();
      } else {
        return;
      }
    }
  }

  std::optional<Token> next_on_line() {
    skip_blanks();
    const int line = cursor_.line();
    const int column = cursor_.column();
    const char first = cursor_.peek();
    if (first == '\n') return std::nullopt;
    if (first == '"' || first == '\'') return Token{Token::Kind::literal, read_quoted(first), line, column};
    if (!is_word_letter(first)) return Token{Token::Kind::symbol, {cursor_.take()}, line, column};

    std::string word = read_word();
    const bool is_raw_prefix = word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR";
    if (is_raw_prefix && cursor_.peek() == '"') {
      return Token{Token::Kind::literal, read_raw_string(), line, column, true};
    }
    return Token{Token::Kind::word, std::move(word), line, column};
  }

  std::string read_word() {
    const bool is_number = is_digit(cursor_.peek());
    const auto continues_number = [&] {
      return cursor_.peek() == '.' || (cursor_.peek() == '\'' && is_word_letter(cursor_.peek_second()));
    };
    std::string word;
    while (is_word_letter(cursor_.peek()) || (is_number && continues_number())) word += cursor_.take();
    return word;
  }

  /// One that is left open ends with its line, so that it does not swallow the rest of the file.
  std::string read_quoted(char close) {
    cursor_.take();
    std::string text;
    while (cursor_.peek() != close && cursor_.peek() != '\n') {
      if (cursor_.peek() == '\\') text += cursor_.take();
      if (cursor_.peek() != '\n') text += cursor_.take();
    }
    if (cursor_.peek() == close) cursor_.take();
    return text;
  }

  std::string read_raw_string() {
    constexpr std::size_t longest_delimiter = 16;
    Cursor ahead = cursor_;
    ahead.take();
    std::string delimiter;
    const auto is_in_delimiter = [](char letter) {
      return std::string_view("() \t\\\n").find(letter) == std::string::npos;
    };
    while (delimiter.size() < longest_delimiter && is_in_delimiter(ahead.peek())) delimiter += ahead.take();
    if (ahead.peek() != '(') return read_quoted('"');
    cursor_ = ahead;
    return cursor_.take_verbatim_through(fmt::format("){}\"", delimiter)).substr(1);
  }

  Cursor cursor_;
  Conditionals conditionals_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return Lexer(text).run();
}

}  // namespace heaplight::runners::native
