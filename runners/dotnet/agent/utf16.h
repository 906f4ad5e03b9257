// The runtime's names are UTF-16.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace heaplight::agent::dotnet {

inline std::string utf8_of(std::u16string_view units) {
  std::string text;
  for (std::size_t index = 0; index < units.size(); ++index) {
    std::uint32_t point = units[index];
    if (point >> 10 == 0xD800 >> 10 && index + 1 < units.size()) {
      point = 0x10000 + ((point & 0x3FF) << 10 | (units[++index] & 0x3FFU));
    }
    const int more = int{point >= 0x80} + int{point >= 0x800} + int{point >= 0x10000};
    text += static_cast<char>(more == 0 ? point : 0xFF80U >> more | point >> (6 * more));
    for (int part = more - 1; part >= 0; --part) text += static_cast<char>(0x80 | (point >> (6 * part) & 0x3F));
  }
  return text;
}

/// `fill(capacity, &size, letters)` is a call that writes a name or a path.
template <class Fill>
std::string text_from(Fill fill) {
  constexpr std::uint32_t capacity = 4096;
  std::u16string letters(capacity, 0);
  std::uint32_t size = 0;
  fill(capacity, &size, letters.data());
  return utf8_of(letters.c_str());  // NOLINT(readability-redundant-string-cstr): up to the first null.
}

}  // namespace heaplight::agent::dotnet
