// Reading and writing files so that every failure, a full disk included, is a UserError that names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "protocol/error.h"
#include "protocol/limits.h"

namespace heaplight {

/// Nobody reads the other end of the pipe any more, as after `| head`.
class BrokenPipe : public UserError {
 public:
  using UserError::UserError;
};

/// Writes all of `bytes`, waiting for room if need be. `name` is for the error.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// Shorter only at the end of the file. Memory follows what is there, not what was asked for.
  std::string read(std::size_t size);
  /// Refuses a file that is over the limit.
  std::string read_rest(std::size_t most_bytes = limits::build_file_bytes);
  /// Refuses the file, unread, if it is over the limit. The size of a pipe or device is not known, and passes.
  void check_size(std::uint64_t most_bytes) const;
  /// Whether an OutputFile, in any process, has this file open.
  [[nodiscard]] bool is_being_written() const;

 private:
  bool refill();

  std::filesystem::path path_;
  int descriptor_;
  std::string buffer_;
  std::size_t position_ = 0;
};

/// Written under another name until `publish` puts it in the place of whatever was there, in one step.
/// A device or pipe cannot be replaced, and is written directly.
class OutputFile {
 public:
  /// Throws what the constructor would, and leaves no trace.
  static void check_writable(const std::filesystem::path& path);

  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Unbuffered, so what was written survives this process. It may follow `publish`.
  void write(std::string_view bytes);
  void publish();
  [[nodiscard]] bool is_replaceable() const { return !destination_.empty(); }
  /// A path that opens this very file, whatever has become of its name.
  [[nodiscard]] std::filesystem::path path_for_reading() const;

 private:
  std::string name_;
  std::filesystem::path destination_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

}  // namespace heaplight
