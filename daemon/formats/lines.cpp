#include "daemon/formats/lines.h"

#include <algorithm>

#include "protocol/text.h"

namespace heaplight::formats {
namespace {

bool is_utf16(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
         start.substr(0, 4).find('\0') != std::string_view::npos;
}

/// The position of the first line end. Two searches for one byte are far quicker than one for either, but in a file
/// that has only carriage returns the first would go through all that is buffered, for each line.
std::size_t line_size(std::string_view text) {
  constexpr std::size_t window = 4096;
  std::size_t size = 0;
  for (std::size_t step = window; step == window; size += step) {
    std::string_view part = text.substr(size, window);
    part = part.substr(0, part.find('\n'));
    step = std::min(part.size(), part.find('\r'));
  }
  return size;
}

}  // namespace

Lines::Lines(Input& input) : input_(input), is_utf16_(is_utf16(input.peek(4))) {
  if (is_utf16_) {
    for (std::string_view piece; !(piece = input.peek(1)).empty(); input.skip(piece.size())) {
      constexpr int copies = 3;
      input.charge(piece.size() * copies);
      decoded_ += piece;
    }
    decoded_ = decode_text(decoded_);
  }
  advance();
}

std::string_view Lines::peek(std::size_t size) {
  return is_utf16_ ? std::string_view(decoded_).substr(decoded_position_) : input_.peek(size);
}

void Lines::advance() {
  for (line_ = {}; line_.empty();) {
    std::string_view text = peek(1);
    if (text.empty()) return;
    std::size_t size = text.front() == '\n' || text.front() == '\r' ? 0 : line_size(text);
    // The byte after the line end tells CR from CR LF.
    for (std::size_t known = 0; size + 1 >= text.size() && text.size() > known;) {
      known = text.size();
      text = peek(known + 1);
      size += line_size(text.substr(size));
    }
    const std::size_t size_with_end = std::min(text.size(), size + (text.substr(size).starts_with("\r\n") ? 2 : 1));
    is_utf16_ ? void(decoded_position_ += size_with_end) : input_.skip(size_with_end);
    ++number_;
    is_unfinished_ = size == size_with_end;
    line_ = text.substr(0, size);
    // On any line, since files are joined with `cat`.
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; line_.starts_with(mark)) line_.remove_prefix(mark.size());
    if (constexpr char dos_end_of_file = '\x1A'; line_.ends_with(dos_end_of_file)) line_.remove_suffix(1);
    line_ = trimmed(line_);
  }
}

bool is_text(std::string_view start) {
  // Colours and the end-of-file mark of DOS do turn up in text. Any pprof message has lower bytes than those.
  return std::ranges::none_of(decode_text(start.substr(0, 4096)),
                              [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < '\x1A'); });
}

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace heaplight::formats
