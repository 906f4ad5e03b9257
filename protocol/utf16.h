// Tells UTF-16 from other text, for reading it and for writing it back.
#pragma once

#include <bit>
#include <optional>
#include <string_view>

namespace heaplight {

/// The byte order of a file's text; nothing if it is not UTF-16.
inline std::optional<std::endian> utf16_order(std::string_view bytes) {
  // Without a mark, UTF-16 shows by the zero bytes of the ASCII that source text starts with.
  const auto has_zeros_at = [&](std::size_t at) {
    return bytes.size() >= 4 && bytes[at] == 0 && bytes[at + 2] == 0 && bytes[1 - at] != 0;
  };
  if (bytes.starts_with("\xFF\xFE") || has_zeros_at(1)) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF") || has_zeros_at(0)) return std::endian::big;
  return std::nullopt;
}

}  // namespace heaplight
