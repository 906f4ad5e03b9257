// A path as it is spelled in a URI, and back.
#pragma once

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <string>
#include <string_view>

namespace heaplight {

inline std::string percent_encoded(std::string_view path) {
  std::string text;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        (byte < 0x80 && std::isalnum(byte) != 0) || std::string_view("/-._~").find(letter) != std::string_view::npos;
    text += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return text;
}

/// Unlike in a form, `+` is itself. So is a `%` that escapes nothing, which lax clients send.
inline std::string percent_decoded(std::string_view text) {
  std::string path;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape =
        text.size() >= 3 && text[0] == '%' && std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    path += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return path;
}

}  // namespace heaplight
