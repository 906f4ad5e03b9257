#include "runners/native/source/new_expression.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

namespace heaplight::runners::native {
namespace {

struct Parsed {
  NewExpression expression;  ///< With no name if the type is spelled in a way that we do not read.
  std::size_t first = 0, last = 0;
};

class Parser {
 public:
  explicit Parser(const std::vector<Token>& tokens) : tokens_(tokens) {}

  [[nodiscard]] bool is_new(std::size_t at) const {
    return is_word(at, {"new"}) && (at == 0 || !is_word(at - 1, {"operator"}));
  }

  /// The position after the bracket that closes the one at `open`.
  [[nodiscard]] std::size_t skip_brackets(std::size_t open) const {
    const bool is_angle = is(open, '<');
    int depth = 0;
    for (std::size_t at = open; at < tokens_.size();) {
      const bool opens = is(at, '(') || is(at, '[') || is(at, '{');
      if (is_angle && opens) {
        at = skip_brackets(at);
        continue;
      }
      if (is_angle ? is(at, '<') : opens) ++depth;
      if (is_angle ? is(at, '>') : is(at, ')') || is(at, ']') || is(at, '}')) --depth;
      ++at;
      if (depth == 0) return at;
    }
    return tokens_.size();
  }

  /// The end of what the token at `start` begins: its brackets, or the rest of its statement.
  [[nodiscard]] std::size_t end_of_construct(std::size_t start) const {
    if (is(start, '(') || is(start, '{')) return skip_brackets(start);
    std::size_t at = start;
    while (at < tokens_.size() && !is(at, ';') && !is(at, '}') && !is(at, ')') && !is(at, ',')) {
      at = is(at, '(') || is(at, '[') || is(at, '{') ? skip_brackets(at) : at + 1;
    }
    return at;
  }

  [[nodiscard]] Parsed parse(std::size_t keyword) const {
    Parsed parsed{.first = keyword > 1 && is(keyword - 1, ':') && is(keyword - 2, ':') ? keyword - 2 : keyword};
    NewExpression& expression = parsed.expression;
    std::size_t at = keyword + 1;
    if (is(at, '(')) at = skip_brackets(at);
    at = read_name(skip_qualifiers(at), expression);
    for (at = skip_qualifiers(at); is(at, '*'); at = skip_qualifiers(at + 1)) ++expression.pointers;
    for (; is(at, '['); at = skip_brackets(at)) expression.is_array = true;
    if (is(at, '(') || is(at, '{')) at = skip_brackets(at);
    parsed.last = at - 1;
    return parsed;
  }

 private:
  [[nodiscard]] bool is(std::size_t at, char symbol) const { return at < tokens_.size() && tokens_[at].is(symbol); }
  [[nodiscard]] bool is_word(std::size_t at) const {
    return at < tokens_.size() && tokens_[at].kind == Token::Kind::word;
  }
  [[nodiscard]] bool is_word(std::size_t at, std::initializer_list<std::string_view> words) const {
    return is_word(at) && std::ranges::count(words, tokens_[at].text) != 0;
  }

  [[nodiscard]] std::size_t skip_qualifiers(std::size_t at) const {
    while (is_word(at, {"const", "volatile", "struct", "class", "union", "enum", "typename", "template"})) ++at;
    return at;
  }

  std::size_t read_name(std::size_t at, NewExpression& expression) const {
    std::string built_in;
    for (; is_word(at, {"signed", "unsigned", "short", "long", "int", "char", "double"}); ++at) {
      built_in += (built_in.empty() ? "" : " ") + tokens_[at].text;
    }
    if (!built_in.empty()) {
      expression.name = {built_in};
      return at;
    }
    if (is(at, ':') && is(at + 1, ':')) at += 2;
    while (is_word(at)) {
      expression.name.push_back(tokens_[at++].text);
      expression.arguments.clear();
      for (const std::size_t end = is(at, '<') ? skip_brackets(at) : at; at < end; ++at) {
        expression.arguments += tokens_[at].text;
      }
      if (!is(at, ':') || !is(at + 1, ':')) break;
      at = skip_qualifiers(at + 2);
    }
    return at;
  }

  const std::vector<Token>& tokens_;
};

}  // namespace

std::vector<NewExpression> new_expressions_at(const std::vector<Token>& tokens, int line, int column) {
  const auto index_at = [&](int at_line, int at_column) {
    const auto position = [](const Token& token) { return std::pair(token.line, token.column); };
    return static_cast<std::size_t>(std::ranges::lower_bound(tokens, std::pair(at_line, at_column), {}, position) -
                                    tokens.begin());
  };
  const std::size_t here = index_at(line, column);
  // A position between tokens means that the file has changed since it was compiled.
  if (here == tokens.size() || tokens[here].line != line || (column != 0 && tokens[here].column != column)) return {};

  const Parser parser(tokens);
  const std::size_t end = column == 0 ? index_at(line + 1, 0) : parser.end_of_construct(here);
  constexpr std::size_t longest_expression = 2000;
  std::vector<NewExpression> exact;
  std::vector<NewExpression> within;
  for (std::size_t at = here - std::min(here, longest_expression); at < std::max(end, here + 1); ++at) {
    if (!parser.is_new(at)) continue;
    Parsed parsed = parser.parse(at);
    if (column != 0 && (at == here || parsed.first == here || parsed.last == here)) {
      exact.push_back(std::move(parsed.expression));
    } else if (column == 0 ? parsed.last >= here : at >= here) {
      within.push_back(std::move(parsed.expression));
    }
  }
  return exact.empty() ? within : exact;
}

}  // namespace heaplight::runners::native
