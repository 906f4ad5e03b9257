// The Language Server Protocol's framing: headers, an empty line, and a body of `Content-Length` bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/error.h"

namespace heaplight::messages {

std::string with_framing(std::string_view body);

/// Splits a byte stream into bodies, however it was cut into pieces. Bad framing yields one error,
/// after which everything up to the next `Content-Length` is skipped.
class Unframer {
 public:
  using Item = std::variant<std::string, UserError>;

  void feed(std::string_view bytes);
  /// Nothing when more input is needed.
  std::optional<Item> next();
  /// Gives up the present message and its memory, as after bad framing.
  void skip_message();
  /// Whether ending the input now would cut a message short.
  [[nodiscard]] bool is_inside_message() const;

 private:
  enum class State : unsigned char { between_messages, in_headers, in_body, skipping };

  [[nodiscard]] std::string_view unread() const { return std::string_view(buffer_).substr(position_); }
  bool skip_to_length_header();
  /// Returns what is wrong with the line, if anything.
  std::optional<std::string> read_header(std::string_view line);

  std::string buffer_;
  std::size_t position_ = 0;
  State state_ = State::between_messages;
  std::optional<std::size_t> body_size_;
  bool has_reported_error_ = false;
};

}  // namespace heaplight::messages
