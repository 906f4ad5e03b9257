// For the escapes of a string literal that name a character by its number.
#pragma once

#include <cstdint>
#include <string>

namespace heaplight::runners {

/// Four bytes at most. A number that is no character gives bytes that are not UTF-8.
inline std::string utf8_of(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes;
  // Each further byte takes a bit of room from the first.
  std::uint32_t room = 0x3F;
  for (; code > room && bytes.size() < 3; code >>= 6, room >>= 1) {
    bytes.insert(bytes.begin(), static_cast<char>(0x80 | (code & 0x3F)));
  }
  return static_cast<char>((~room << 1) | code) + bytes;
}

}  // namespace heaplight::runners
