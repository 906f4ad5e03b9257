#include "runners/native/source/entry_point.h"

#include <algorithm>

namespace heaplight::runners::native {
namespace {

using Tokens = std::span<const Token>;

bool is_word(const Token& token, std::string_view text) {
  return token.kind == Token::Kind::word && token.text == text;
}

/// Whether the tokens start `int main(…) {`, with perhaps `noexcept`, `-> int` or `try` before the brace.
bool starts_main(Tokens tokens) {
  if (tokens.size() < 3 || !is_word(tokens[1], "main") || !tokens[2].is('(')) return false;
  if (!is_word(tokens[0], "int") && !is_word(tokens[0], "auto")) return false;
  const auto end = std::ranges::find_if(tokens, [](const Token& token) { return token.is('{') || token.is(';'); });
  return end != tokens.end() && end->is('{');
}

int last_line(Tokens function) {
  int depth = 0;
  for (std::size_t index = 0; index + 1 < function.size(); ++index) {
    if (function[index].is('{')) ++depth;
    if (function[index].is('}') && --depth == 0 && !is_word(function[index + 1], "catch")) return function[index].line;
  }
  return function.back().line;
}

}  // namespace

std::vector<FoundTest> find_entry_points(Tokens tokens) {
  std::vector<FoundTest> found;
  int depth = 0;
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    if (rest[0].is('{')) ++depth;
    if (rest[0].is('}')) depth = std::max(depth - 1, 0);
    // Within braces it is a method, or a function of some namespace.
    if (depth == 0 && starts_main(rest)) found.push_back({"main", rest[1].line, last_line(rest), true});
  }
  return found;
}

}  // namespace heaplight::runners::native
