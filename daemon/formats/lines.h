// The lines of a text file to import, whatever wrote it: any line ends, a byte order mark, or UTF-16.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "daemon/formats/input.h"

namespace heaplight::formats {

class Lines {
 public:
  /// At the first line that is not blank.
  explicit Lines(Input& input);

  [[nodiscard]] bool has_ended() const { return line_.empty(); }
  /// Without the space around it. It lasts until `advance`.
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  /// Whether the last line so far had no line end.
  [[nodiscard]] bool is_unfinished() const { return is_unfinished_; }
  [[nodiscard]] Input& input() const { return input_; }

  /// To the next line that is not blank.
  void advance();

 private:
  std::string_view peek(std::size_t size);

  Input& input_;
  bool is_utf16_ = false;
  std::string decoded_;
  std::size_t decoded_position_ = 0;
  std::string_view line_;
  std::size_t number_ = 0;
  bool is_unfinished_ = false;
};

/// Whether a file that starts with these bytes is text.
bool is_text(std::string_view start);

std::string_view trimmed(std::string_view text);

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace heaplight::formats
