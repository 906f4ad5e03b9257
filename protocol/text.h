// Text from outside (source files, symbols, a program's output) may be in any state. This is where it is mended.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heaplight {

/// A text file's bytes as UTF-8 with `\n` line ends and no byte order mark. UTF-16 is recognized.
std::string decode_text(std::string_view bytes);

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// One line that a terminal shows and does not obey: control characters become U+FFFD too.
std::string printable(std::string_view bytes);

/// The length of `bytes` without a last character that has not wholly arrived.
std::size_t whole_characters_size(std::string_view bytes);

std::size_t count_characters(std::string_view utf8);

std::string ascii_lowercase(std::string_view text);

}  // namespace heaplight
