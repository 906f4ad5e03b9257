#include "runners/dart/source/string_value.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "runners/dart/source/lexer.h"
#include "runners/text/utf8.h"

namespace heaplight::runners::dart {
namespace {

std::string_view take_front(std::string_view& rest, std::size_t length) {
  const std::string_view front = rest.substr(0, length);
  rest.remove_prefix(front.size());
  return front;
}

/// `rest` is at the `x` of \xE9, or the `u` of \u00E9 or \u{E9}.
std::uint32_t take_code(std::string_view& rest) {
  const std::size_t width = take_front(rest, 1) == "x" ? 2 : 4;
  const std::string_view digits = rest.starts_with('{')
                                      ? take_front(rest, std::min(rest.find('}'), rest.size()) + 1).substr(1)
                                      : take_front(rest, width);
  std::uint32_t code = 0;
  std::from_chars(digits.begin(), digits.end(), code, 16);
  return code;
}

/// `rest` is after the backslash.
std::string take_escape(std::string_view& rest) {
  if (rest.starts_with('x') || rest.starts_with('u')) {
    std::uint32_t code = take_code(rest);
    if ((code >> 10) == (0xD800 >> 10) && rest.starts_with("\\u")) {
      rest.remove_prefix(1);
      code = 0x10000 + ((code & 0x3FF) << 10) + (take_code(rest) & 0x3FF);
    }
    return utf8_of(code);
  }
  const std::string_view letter = take_front(rest, 1);
  const std::size_t control = std::string_view("bfnrtv").find(letter);
  return std::string(control == std::string_view::npos ? letter : std::string_view("\b\f\n\r\t\v").substr(control, 1));
}

/// `rest` is after the dollar sign.
std::string_view take_interpolated(std::string_view& rest) {
  if (rest.starts_with('{')) {
    const std::string_view expression = take_front(rest, rest.find('}')).substr(1);
    take_front(rest, 1);
    return expression;
  }
  const auto ends_name = [](char character) { return character == '$' || !is_word_character(character); };
  return take_front(rest, static_cast<std::size_t>(std::ranges::find_if(rest, ends_name) - rest.begin()));
}

std::optional<std::string_view> between_quotes(std::string_view literal) {
  const bool is_triple = literal.starts_with("'''") || literal.starts_with(R"(""")");
  const std::string_view quote = take_front(literal, is_triple ? 3 : 1);
  if (!literal.ends_with(quote)) return std::nullopt;
  literal.remove_suffix(quote.size());
  // Dart drops a first line that is blank.
  const std::size_t first = literal.find_first_not_of(" \t\r");
  if (first != std::string_view::npos && literal[first] == '\n') literal.remove_prefix(first + 1);
  return literal;
}

}  // namespace

bool is_type_name(std::string_view word) {
  const auto is_lower = [](unsigned char letter) { return std::islower(letter) != 0; };
  return std::ranges::any_of(word, is_lower) && std::ranges::all_of(word, is_word_character) &&
         std::isupper(static_cast<unsigned char>(word.front())) != 0;
}

std::optional<std::string> string_value(std::string_view literal) {
  const bool is_raw = literal.starts_with('r');
  const std::optional<std::string_view> content = between_quotes(literal.substr(is_raw ? 1 : 0));
  if (!content) return std::nullopt;
  std::string value;
  for (std::string_view rest = *content; !rest.empty();) {
    const std::string_view first = take_front(rest, 1);
    if (!is_raw && first == "\\") {
      value += take_escape(rest);
    } else if (!is_raw && first == "$") {
      const std::string_view expression = take_interpolated(rest);
      if (!is_type_name(expression)) return std::nullopt;
      value += expression;
    } else if (first != "\r") {
      value += first;
    }
  }
  return value;
}

}  // namespace heaplight::runners::dart
