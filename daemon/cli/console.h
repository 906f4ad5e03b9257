// Standard output or error: buffered, coloured only for a terminal, and loud when a write fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace heaplight::cli {

enum class Style : std::uint8_t { plain, strong, faint, place, good, warning, bad };

class Console {
 public:
  /// Writing to standard output throws UserError when it fails. Failures of standard error have nobody to go to.
  explicit Console(int descriptor);

  /// As it is, so not for names or paths.
  void write(std::string_view text);
  /// Anything untrusted in `text` must have gone through `styled`.
  void line(std::string_view text = {});
  void flush();

  /// `text` without its control characters, and in `style` if colour is wanted.
  [[nodiscard]] std::string styled(Style style, std::string_view text) const;
  /// Writes a cause after its heading, and the next step under it. Either may have several lines.
  void explain(Style style, std::string_view heading, std::string_view cause, std::string_view next_step);

  /// Whether it is a terminal on which a line can be drawn over.
  [[nodiscard]] bool is_interactive() const { return is_interactive_; }
  [[nodiscard]] std::size_t columns() const;

 private:
  int descriptor_;
  bool is_interactive_;
  bool has_colour_;
  std::string buffer_;
};

/// Relative to the working folder if it is below that, which is both shorter and what a terminal links.
std::string shown_path(const std::string& path);

}  // namespace heaplight::cli
