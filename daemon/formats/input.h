// The bytes of a file to import, a piece at a time, so that a large one is never in memory. gzip is undone on the way.
// One thread at a time may use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "protocol/limits.h"

namespace heaplight::formats {

struct Limits {
  std::uint64_t content_bytes = limits::profile_bytes;
  std::size_t item_bytes = limits::profile_entry_bytes;
  std::uint64_t memory_bytes = limits::import_memory_bytes;
};

/// Gives the next bytes of a file, and nothing at its end.
using ByteSource = std::function<std::string()>;

/// What reads throws UserError, or Cancelled once `stop` is requested.
class Input {
 public:
  /// `name` is what errors call the file.
  Input(std::string name, ByteSource source, Limits limits = {}, std::stop_token stop = {});
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_compressed() const { return gzip_ != nullptr; }

  /// What comes next: at least `size` bytes unless the file ends first. It lasts until the next `peek`.
  std::string_view peek(std::size_t size) {
    if (buffer_.size() - position_ < size) fill(size);
    return std::string_view(buffer_).substr(position_);
  }
  void skip(std::size_t size) { position_ += size; }

  /// Counts memory that the reader is about to keep against the limit.
  void charge(std::uint64_t size_bytes);

  /// Refuses a stack that is over the limit.
  void check_depth(std::size_t frames) const {
    if (frames > limits::stack_frames) reject_as_too_deep();
  }

  /// Throws the error for a file that is not as its format demands. `fault` follows the file's name.
  [[noreturn]] void reject(std::string_view fault) const;

 private:
  class Gzip;

  void fill(std::size_t size);
  [[noreturn]] void reject_as_too_deep() const;
  [[noreturn]] void reject_as_too_large(std::string_view what, std::uint64_t limit_bytes) const;

  std::string name_;
  ByteSource source_;
  Limits limits_;
  std::stop_token stop_;
  std::unique_ptr<Gzip> gzip_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::uint64_t content_bytes_ = 0;
  std::uint64_t memory_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace heaplight::formats
