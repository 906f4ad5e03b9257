#include "runners/go/source/test_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <span>
#include <utility>

#include "protocol/text.h"
#include "runners/text/utf8.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

constexpr std::string_view escape_letters = "abfnrtv";
constexpr std::string_view escaped_characters = "\a\b\f\n\r\t\v";

using Runes = std::pair<std::uint32_t, std::uint32_t>;

constexpr auto spaces = std::to_array<Runes>({{0x09, 0x0D},
                                              {0x20, 0x20},
                                              {0x85, 0x85},
                                              {0xA0, 0xA0},
                                              {0x1680, 0x1680},
                                              {0x2000, 0x200A},
                                              {0x2028, 0x2029},
                                              {0x202F, 0x202F},
                                              {0x205F, 0x205F},
                                              {0x3000, 0x3000}});

/// Controls, marks of format and private use. Go also escapes whatever its Unicode tables lack.
constexpr auto unprintable = std::to_array<Runes>({{0x00, 0x1F},
                                                   {0x7F, 0x9F},
                                                   {0xAD, 0xAD},
                                                   {0x200B, 0x200F},
                                                   {0x202A, 0x202E},
                                                   {0x2060, 0x206F},
                                                   {0xE000, 0xF8FF},
                                                   {0xFEFF, 0xFEFF},
                                                   {0xFFF0, 0xFFFB},
                                                   {0xFFFE, 0xFFFF},
                                                   {0xE0000, 0xE00FF},
                                                   {0xF0000, 0x10FFFF}});

bool is_among(std::span<const Runes> ranges, std::uint32_t rune) {
  return std::ranges::any_of(ranges, [&](const Runes& range) { return range.first <= rune && rune <= range.second; });
}

/// Takes what follows a backslash off `rest`.
std::string take_escape(std::string_view& rest) {
  const char letter = rest.front();
  const bool is_octal = letter >= '0' && letter <= '7';
  if (!is_octal) rest.remove_prefix(1);
  if (const std::size_t at = escape_letters.find(letter); at != std::string_view::npos) return {escaped_characters[at]};
  const std::size_t width = std::string_view("x_u___U").find(letter);
  if (!is_octal && (width == std::string_view::npos || letter == '_')) return {letter};

  const std::string_view digits = rest.substr(0, is_octal ? 3 : width + 2);
  rest.remove_prefix(digits.size());
  std::uint32_t value = 0;
  std::from_chars(digits.begin(), digits.end(), value, is_octal ? 8 : 16);
  return is_octal || letter == 'x' ? std::string{static_cast<char>(value)} : utf8_of(value);
}

std::string escape_for(std::uint32_t rune) {
  if (rune == '\a' || rune == '\b') return rune == '\a' ? "\\a" : "\\b";
  if (rune < 0x80) return fmt::format("\\x{:02x}", rune);
  return rune <= 0xFFFF ? fmt::format("\\u{:04x}", rune) : fmt::format("\\U{:08x}", rune);
}

}  // namespace

std::optional<TestKind> kind_of(std::string_view name) {
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, TestKind>>({{"Test", TestKind::test},
                                                                                  {"Benchmark", TestKind::benchmark},
                                                                                  {"Example", TestKind::example},
                                                                                  {"Fuzz", TestKind::fuzz}});
  for (const auto& [prefix, kind] : prefixes) {
    if (!name.starts_with(prefix)) continue;
    if (name == prefix || name[prefix.size()] < 'a' || name[prefix.size()] > 'z') return kind;
  }
  return std::nullopt;
}

std::string value_of_literal(std::string_view literal) {
  const char quote = literal.front();
  std::string_view rest = literal.substr(1);
  if (rest.ends_with(quote)) rest.remove_suffix(1);
  std::string value;
  while (!rest.empty()) {
    const char character = rest.front();
    rest.remove_prefix(1);
    if (character == '\\' && quote != '`' && !rest.empty()) {
      value += take_escape(rest);
    } else if (character != '\r') {
      value += character;
    }
  }
  return value;
}

std::string spelled_as_printed(std::string_view name) {
  const std::string text = valid_utf8(name);
  std::string spelled;
  for (std::size_t at = 0; at < text.size();) {
    const auto first = static_cast<unsigned char>(text[at]);
    const int ones = std::countl_one(first);
    const std::string bytes = text.substr(at, std::max(ones, 1));
    at += bytes.size();
    std::uint32_t rune = first & (0x7FU >> ones);
    for (const char byte : bytes.substr(1)) rune = (rune << 6) | (static_cast<unsigned char>(byte) & 0x3FU);
    if (is_among(spaces, rune)) {
      spelled += '_';
    } else {
      spelled += is_among(unprintable, rune) ? escape_for(rune) : bytes;
    }
  }
  return spelled;
}

std::string exact_pattern(std::string_view name) {
  std::string pattern = "^";
  for (const char character : name) {
    if (contains(R"(\.+*?()|[]{}^$)", {&character, 1})) pattern += '\\';
    // Go matches each level of the name with its own part of the pattern.
    pattern += character == '/' ? std::string("$/^") : std::string{character};
  }
  return pattern + '$';
}

}  // namespace heaplight::runners::go
