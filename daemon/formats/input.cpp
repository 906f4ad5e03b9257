#include "daemon/formats/input.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "protocol/error.h"

namespace heaplight::formats {
namespace {

constexpr std::string_view gzip_signature = "\x1F\x8B";

}  // namespace

class Input::Gzip {
 public:
  Gzip(Input& input, std::string first_bytes) : input_(input) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw OutOfMemory();
    take(std::move(first_bytes));
  }
  ~Gzip() { inflateEnd(&stream_); }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;

  /// Empty at the end.
  std::string read() {
    std::string content(128 << 10, '\0');
    stream_.next_out = reinterpret_cast<Bytef*>(content.data());
    stream_.avail_out = content.size();
    while (stream_.avail_out == content.size()) {
      if (stream_.avail_in == 0) take(input_.source_());
      if (is_between_members_) {
        // As for gzip itself, members may follow one another, and zeros after the last are padding.
        if (stream_.avail_in == 0 || *stream_.next_in == 0) break;
        inflateReset(&stream_);
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) input_.reject("was cut off: its gzip data ends too early");
      if (status != Z_OK && status != Z_STREAM_END) input_.reject("is damaged: its gzip data is not valid");
      is_between_members_ = status == Z_STREAM_END;
    }
    content.resize(content.size() - stream_.avail_out);
    check_ratio();
    return content;
  }

 private:
  void take(std::string bytes) {
    compressed_ = std::move(bytes);
    compressed_bytes_ += compressed_.size();
    stream_.next_in = reinterpret_cast<Bytef*>(compressed_.data());
    stream_.avail_in = compressed_.size();
  }

  void check_ratio() const {
    const std::uint64_t used_bytes = compressed_bytes_ - stream_.avail_in;
    if (input_.content_bytes_ <= std::max(limits::gzip_trial_bytes, used_bytes * limits::gzip_ratio)) return;
    throw UserError(
        fmt::format("{} is too large to open: it unpacks to over {} times its size.", input_.name_, limits::gzip_ratio),
        "Check that it is a profile. If it is, unpack it with gunzip and open that.");
  }

  Input& input_;
  z_stream stream_{};
  std::string compressed_;
  std::uint64_t compressed_bytes_ = 0;
  bool is_between_members_ = false;
};

Input::Input(std::string name, ByteSource source, Limits limits, std::stop_token stop)
    : name_(std::move(name)), source_(std::move(source)), limits_(limits), stop_(std::move(stop)) {
  if (!peek(gzip_signature.size()).starts_with(gzip_signature)) return;
  gzip_ = std::make_unique<Gzip>(*this, std::exchange(buffer_, {}));
  content_bytes_ = 0;
}

Input::~Input() = default;

void Input::fill(std::size_t size) {
  if (size > limits_.item_bytes) reject_as_too_large("one line or entry of it is", limits_.item_bytes);
  if (has_ended_) return;
  buffer_.erase(0, std::exchange(position_, 0));
  while (buffer_.size() < size && !has_ended_) {
    if (stop_.stop_requested()) throw Cancelled();
    const std::string piece = gzip_ ? gzip_->read() : source_();
    content_bytes_ += piece.size();
    if (content_bytes_ > limits_.content_bytes) reject_as_too_large("its content is", limits_.content_bytes);
    buffer_ += piece;
    has_ended_ = piece.empty();
  }
}

void Input::charge(std::uint64_t size_bytes) {
  memory_bytes_ += size_bytes;
  if (memory_bytes_ > limits_.memory_bytes) reject_as_too_large("in memory it would be", limits_.memory_bytes);
}

void Input::reject(std::string_view fault) const {
  throw UserError(fmt::format("{} {}.", name_, fault), "Copy the file again, or take the profile again.");
}

void Input::reject_as_too_deep() const {
  throw UserError(
      fmt::format("{} is too large to open: one stack of it has over {} frames.", name_, limits::stack_frames),
      "Check that it is a profile. If it is, look for a recursion without end.");
}

void Input::reject_as_too_large(std::string_view what, std::uint64_t limit_bytes) const {
  throw UserError(fmt::format("{} is too large to open: {} over {} MiB.", name_, what, limit_bytes >> 20),
                  "Check that it is a profile. If it is, take a shorter one, or one with fewer samples.");
}

}  // namespace heaplight::formats
