#include "runners/native/gtest/definitions.h"

#include <algorithm>
#include <array>

namespace heaplight::runners::native::gtest {
namespace {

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

}  // namespace

std::vector<Definition> find_definitions(std::string_view text) {
  std::vector<Definition> definitions;
  if (text.find("TEST") == std::string_view::npos) return definitions;
  const std::vector<Token> tokens = tokenize(text);
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    if (!starts_test(rest)) continue;
    definitions.push_back(
        {{rest[2].text + '.' + rest[4].text, rest[0].line, last_line(rest, head_size, starts_test)}, rest[0].text});
  }
  return definitions;
}

}  // namespace heaplight::runners::native::gtest
