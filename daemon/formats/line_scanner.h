// Takes a line of text apart from left to right. Each step first skips spaces.
#pragma once

#include <charconv>
#include <cstdint>
#include <string_view>

#include "daemon/formats/lines.h"

namespace heaplight::formats {

/// A step that fails returns false and takes nothing.
class LineScanner {
 public:
  explicit LineScanner(std::string_view line) : rest_(trimmed(line)) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(std::string_view text) { return rest_.starts_with(text) && skip(text.size()); }

  template <class Integer>
  bool take_number(Integer& number, int base = 10) {
    const std::size_t prefix = base == 16 && rest_.starts_with("0x") ? 2 : 0;
    const auto [end, error] = std::from_chars(rest_.data() + prefix, rest_.data() + rest_.size(), number, base);
    return error == std::errc() && skip(end - rest_.data());
  }

  bool take_hex(std::uint64_t& number) { return take_number(number, 16); }

  /// What comes before the first of `ends`, or all that is left.
  std::string_view take_until(std::string_view ends) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
    skip(taken.size());
    return taken;
  }

  std::string_view take_word() { return take_until(" \t"); }

 private:
  bool skip(std::size_t size) {
    rest_ = trimmed(rest_.substr(size));
    return true;
  }

  std::string_view rest_;
};

}  // namespace heaplight::formats
