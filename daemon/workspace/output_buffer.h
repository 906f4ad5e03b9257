// Holds what a child printed until someone takes it, in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace heaplight::workspace {

/// When full it keeps the start, where a compiler's first error is, and the end, where a test's verdict is,
/// and says how much is missing between them.
class OutputBuffer {
 public:
  enum class Portion : std::uint8_t { whole_lines, whole_characters, everything };

  explicit OutputBuffer(std::size_t kept_bytes_at_each_end = 1 << 20) : end_size_(kept_bytes_at_each_end) {}

  void append(std::string_view text);
  /// What is not taken stays for the next time.
  std::string take(Portion portion);

 private:
  std::size_t end_size_;
  std::string text_;
  std::size_t dropped_bytes_ = 0;
};

}  // namespace heaplight::workspace
