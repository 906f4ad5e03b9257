#include "protocol/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "protocol/limits.h"
#include "protocol/text.h"

namespace heaplight::messages {
namespace {

constexpr std::string_view length_header = "content-length:";
constexpr std::size_t longest_header_bytes = 1024;

/// Whether `text` is a header or can still become one, so that bare JSON is refused without waiting for a line end.
bool starts_like_header(std::string_view text) {
  const auto is_name_character = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-'; };
  return std::ranges::all_of(text.substr(0, text.find(':')), is_name_character);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

std::string with_framing(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void Unframer::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(position_, 0));
  buffer_ += bytes;
}

std::optional<Unframer::Item> Unframer::next() {
  while (state_ != State::in_body) {
    if (state_ == State::skipping && !skip_to_length_header()) return std::nullopt;
    const std::string_view window = unread().substr(0, longest_header_bytes);
    const std::size_t line_end = window.find('\n');
    const std::string_view line = trimmed(window.substr(0, line_end));

    std::optional<std::string> fault;
    if (!starts_like_header(line) || (line_end == std::string_view::npos && window.size() == longest_header_bytes)) {
      fault = "The input has other text where a header should be.";
    } else if (line_end == std::string_view::npos) {
      return std::nullopt;
    } else {
      fault = read_header(line);
    }
    if (!fault) {
      position_ += line_end + 1;
      continue;
    }
    // One byte only: after a length that was too small, the next header is further along this same line.
    ++position_;
    state_ = State::skipping;
    body_size_.reset();
    if (!std::exchange(has_reported_error_, true)) {
      return UserError(*fault, "Start each message with `Content-Length: BYTES` and an empty line.");
    }
  }
  if (unread().size() < *body_size_) return std::nullopt;
  std::string body(unread().substr(0, *body_size_));
  position_ += body.size();
  if (body.size() > limits::mebibyte) {
    buffer_.erase(0, std::exchange(position_, 0));
    buffer_.shrink_to_fit();
  }
  state_ = State::between_messages;
  body_size_.reset();
  has_reported_error_ = false;
  return body;
}

void Unframer::skip_message() {
  buffer_.clear();
  buffer_.shrink_to_fit();
  position_ = 0;
  state_ = State::skipping;
  body_size_.reset();
  has_reported_error_ = true;
}

bool Unframer::is_inside_message() const {
  if (state_ == State::between_messages) return !trimmed(unread()).empty();
  return state_ != State::skipping;
}

bool Unframer::skip_to_length_header() {
  const std::string_view text = unread();
  const auto found = std::ranges::search(
      text, length_header, [](unsigned char letter, char wanted) { return std::tolower(letter) == wanted; });
  if (found.empty()) {
    position_ += text.size() - std::min(text.size(), length_header.size() - 1);
    return false;
  }
  position_ += found.begin() - text.begin();
  state_ = State::between_messages;
  return true;
}

std::optional<std::string> Unframer::read_header(std::string_view line) {
  if (line.empty()) {
    if (state_ == State::between_messages) return std::nullopt;
    if (!body_size_) return "A message has no Content-Length header.";
    state_ = State::in_body;
    return std::nullopt;
  }
  if (line.find(':') == std::string_view::npos) return "A header has no colon.";
  state_ = State::in_headers;
  if (!ascii_lowercase(line).starts_with(length_header)) return std::nullopt;

  const std::string digits(trimmed(line.substr(length_header.size())));
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    return fmt::format("The Content-Length `{}` is not a number of bytes.", printable(digits));
  }
  if (size > limits::rpc_message_bytes) {
    return fmt::format("A message of {} bytes is over the limit of {} MiB.", size, limits::rpc_message_bytes >> 20);
  }
  body_size_ = size;
  return std::nullopt;
}

}  // namespace heaplight::messages
