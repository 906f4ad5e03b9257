#include "runners/native/source/string_literal.h"

#include <charconv>
#include <cstdint>
#include <string_view>

#include "runners/text/utf8.h"

namespace heaplight::runners::native {
namespace {

std::uint32_t take_number(std::string_view& rest, std::size_t most_digits, int base) {
  const std::string_view digits = rest.substr(0, most_digits);
  std::uint32_t number = 0;
  rest.remove_prefix(std::from_chars(digits.begin(), digits.end(), number, base).ptr - digits.begin());
  return number;
}

/// `rest` starts after the backslash, and is not empty.
std::string take_escape(std::string_view& rest) {
  const char kind = rest.front();
  if (kind >= '0' && kind <= '7') return {static_cast<char>(take_number(rest, 3, 8))};
  rest.remove_prefix(1);
  if (kind == 'x') return {static_cast<char>(take_number(rest, rest.size(), 16))};
  if (kind == 'u' || kind == 'U') return utf8_of(take_number(rest, kind == 'u' ? 4 : 8, 16));
  const std::size_t control = std::string_view("abtnvfr").find(kind);
  return {control == std::string_view::npos ? kind : static_cast<char>('\a' + control)};
}

}  // namespace

std::string value_of(const Token& literal) {
  if (literal.is_raw) return literal.text;
  std::string value;
  for (std::string_view rest = literal.text; !rest.empty();) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    value += letter == '\\' && !rest.empty() ? take_escape(rest) : std::string{letter};
  }
  return value;
}

}  // namespace heaplight::runners::native
