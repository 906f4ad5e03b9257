#include "protocol/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

namespace heaplight {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_read(const fs::path& path, int error) {
  if (error == ENOENT) throw UserError(fmt::format("There is no file {}.", path.string()), "Check the path.");
  if (error == EISDIR) throw UserError(fmt::format("{} is a folder.", path.string()), "Name a file.");
  throw UserError(fmt::format("Cannot read {}: {}.", path.string(), std::generic_category().message(error)),
                  "Check the path and its permissions.");
}

[[noreturn]] void refuse_as_too_large(const fs::path& path, std::uint64_t most_bytes) {
  throw UserError(fmt::format("{} is too large to open: it is over {} MiB.", path.string(), most_bytes >> 20),
                  "Check that it is the right file. If it is, split it or make a smaller one.");
}

[[noreturn]] void fail_to_write(std::string_view name, int error) {
  const std::string cause = fmt::format("Cannot write {}: {}.", name, std::generic_category().message(error));
  if (error == EPIPE) throw BrokenPipe(cause, "Keep its reader running.");
  if (error == ENOSPC || error == EDQUOT || error == EFBIG) throw UserError(cause, "Make room, or write elsewhere.");
  if (error == ENOENT) throw UserError(cause, "Create its folder first.");
  throw UserError(cause, "Name a file that you may write.");
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

}  // namespace

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      fail_to_write(name, errno);
    }
  }
}

InputFile::InputFile(fs::path path) : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read(path_, errno);
}

InputFile::~InputFile() { close(descriptor_); }

std::string InputFile::read(std::size_t size) {
  std::string bytes;
  while (bytes.size() < size && (position_ < buffer_.size() || refill())) {
    const std::size_t taken = std::min(size - bytes.size(), buffer_.size() - position_);
    bytes.append(buffer_, position_, taken);
    position_ += taken;
  }
  return bytes;
}

std::string InputFile::read_rest(std::size_t most_bytes) {
  check_size(most_bytes);
  std::string bytes = read(most_bytes);
  if (!read(1).empty()) refuse_as_too_large(path_, most_bytes);
  return bytes;
}

void InputFile::check_size(std::uint64_t most_bytes) const {
  struct stat status{};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) && std::cmp_greater(status.st_size, most_bytes)) {
    refuse_as_too_large(path_, most_bytes);
  }
}

bool InputFile::is_being_written() const { return flock(descriptor_, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; }

bool InputFile::refill() {
  buffer_.resize(64 << 10);
  ssize_t size = 0;
  while ((size = ::read(descriptor_, buffer_.data(), buffer_.size())) < 0) {
    if (errno != EINTR) fail_to_read(path_, errno);
  }
  buffer_.resize(size);
  position_ = 0;
  return size > 0;
}

void OutputFile::check_writable(const fs::path& path) {
  // Opening and closing a pipe would tell its reader that the output has ended.
  if (!is_device_or_pipe(path)) {
    const OutputFile trial(path);
  } else if (access(path.c_str(), W_OK) != 0) {
    fail_to_write(path.string(), errno);
  }
}

OutputFile::OutputFile(const fs::path& path) : name_(path.string()) {
  if (is_device_or_pipe(path)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_to_write(name_, errno);
    return;
  }
  std::error_code error;
  // Through a symbolic link, it is the file that is replaced and not the link.
  destination_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail_to_write(name_, error.value());
  if (fs::is_directory(destination_, error) || !destination_.has_filename()) fail_to_write(name_, EISDIR);
  struct stat old{};
  const bool exists = stat(destination_.c_str(), &old) == 0;
  if (exists ? access(destination_.c_str(), W_OK) != 0 : errno != ENOENT) fail_to_write(name_, errno);

  static std::atomic<unsigned> drafts = 0;
  do {
    draft_ = destination_.parent_path() / fmt::format(".heaplight-{}-{}.tmp", getpid(), drafts++);
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) fail_to_write(name_, errno);
  flock(descriptor_, LOCK_EX | LOCK_NB);
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
  close(descriptor_);
}

void OutputFile::write(std::string_view bytes) { write_all(descriptor_, bytes, name_); }

fs::path OutputFile::path_for_reading() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

void OutputFile::publish() {
  if (!draft_.empty() && rename(draft_.c_str(), destination_.c_str()) != 0) fail_to_write(name_, errno);
  draft_.clear();
}

}  // namespace heaplight
