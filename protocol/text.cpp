#include "protocol/text.h"

#include <algorithm>
#include <bit>

#include "protocol/utf16.h"

namespace heaplight {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

/// The length in bytes that a character's first byte announces; 0 for ASCII.
std::size_t announced_size(char lead) { return std::countl_one(static_cast<unsigned char>(lead)); }

char32_t take_character(std::string_view& bytes) {
  const std::size_t size = announced_size(bytes[0]);
  char32_t code = static_cast<unsigned char>(bytes[0]) & (0x7FU >> size);
  const std::string_view tail = bytes.substr(1, size > 0 ? size - 1 : 0);
  bytes.remove_prefix(1);
  if (size == 0) return code;
  if (size == 1 || size > 4 || tail.size() != size - 1 || !std::ranges::all_of(tail, is_continuation)) {
    return replacement;
  }
  for (const char byte : tail) code = code << 6 | (static_cast<unsigned char>(byte) & 0x3F);
  constexpr char32_t smallest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest_of_size[size] || code > 0x10FFFF || is_surrogate(code)) return replacement;
  bytes.remove_prefix(tail.size());
  return code;
}

void append_character(std::string& text, char32_t code) {
  const int tail_size = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t lead_of_tail_size[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead_of_tail_size[tail_size] | code >> (6 * tail_size));
  for (int i = tail_size - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) << 8 | static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_character(text, is_surrogate(code) ? replacement : code);
  }
  return text;
}

std::string to_utf8(std::string_view bytes) {
  const std::optional<std::endian> order = utf16_order(bytes);
  return order ? from_utf16(bytes, *order) : valid_utf8(bytes);
}

bool is_control(char32_t code) {
  const bool reorders_or_breaks_lines = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || reorders_or_breaks_lines;
}

template <class Predicate>
std::string replace_characters(std::string_view bytes, Predicate is_unwanted) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const char32_t code = take_character(bytes);
    append_character(text, is_unwanted(code) ? replacement : code);
  }
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  const std::string utf8 = to_utf8(bytes);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string text;
  text.reserve(utf8.size());
  for (std::size_t at = utf8.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; at < utf8.size(); ++at) {
    if (utf8[at] != '\r') {
      text += utf8[at];
    } else if (utf8[at + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::string valid_utf8(std::string_view bytes) {
  return replace_characters(bytes, [](char32_t) { return false; });
}

std::string printable(std::string_view bytes) { return replace_characters(bytes, is_control); }

std::size_t whole_characters_size(std::string_view bytes) {
  for (std::size_t present = 1; present <= std::min<std::size_t>(3, bytes.size()); ++present) {
    const char byte = bytes[bytes.size() - present];
    if (!is_continuation(byte)) return announced_size(byte) > present ? bytes.size() - present : bytes.size();
  }
  return bytes.size();
}

std::size_t count_characters(std::string_view utf8) {
  return utf8.size() - std::ranges::count_if(utf8, is_continuation);
}

std::string ascii_lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

}  // namespace heaplight
