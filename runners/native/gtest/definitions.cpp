#include "runners/native/gtest/definitions.h"

#include <algorithm>
#include <array>
#include <span>

#include "runners/native/source/lexer.h"

namespace heaplight::runners::native::gtest {
namespace {

using Tokens = std::span<const Token>;

constexpr std::array<std::string_view, 7> macros = {"TEST",         "TEST_F",     "TEST_P",      "TYPED_TEST",
                                                    "TYPED_TEST_P", "GTEST_TEST", "GTEST_TEST_F"};

/// MACRO ( Suite , Name )
constexpr std::size_t head_size = 6;

bool is_word(const Token& token) { return token.kind == Token::Kind::word; }

bool starts_test(Tokens tokens) {
  if (tokens.size() < head_size || !is_word(tokens[0]) || !tokens[1].is('(') || !is_word(tokens[2]) ||
      !tokens[3].is(',') || !is_word(tokens[4]) || !tokens[5].is(')') ||
      std::ranges::count(macros, tokens[0].text) == 0) {
    return false;
  }
  // The body may be yet to come, but an operator or a semicolon means some other macro of this name.
  if (tokens.size() == head_size) return true;
  const Token& next = tokens[head_size];
  return next.kind != Token::Kind::symbol || next.is('{') || next.is('}');
}

/// A body that is still open ends where the next test starts.
int last_line(Tokens test) {
  const bool has_body = test.size() > head_size && (test[head_size].is('{') || test[head_size].text == "try");
  if (!has_body) return test[head_size - 1].line;
  int depth = 0;
  for (std::size_t index = head_size; index < test.size(); ++index) {
    if (starts_test(test.subspan(index))) return test[index - 1].line;
    if (test[index].is('{')) ++depth;
    if (!test[index].is('}') || --depth > 0) continue;
    if (index + 1 == test.size() || test[index + 1].text != "catch") return test[index].line;
  }
  return test.back().line;
}

}  // namespace

std::vector<Definition> find_definitions(std::string_view text) {
  std::vector<Definition> definitions;
  if (text.find("TEST") == std::string_view::npos) return definitions;
  const std::vector<Token> tokens = tokenize(text);
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    if (!starts_test(rest)) continue;
    definitions.push_back({{rest[2].text + '.' + rest[4].text, rest[0].line, last_line(rest)}, rest[0].text});
  }
  return definitions;
}

}  // namespace heaplight::runners::native::gtest
