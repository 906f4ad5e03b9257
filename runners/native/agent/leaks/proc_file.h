// Reads a file of /proc without allocating.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace heaplight::agent {

/// A long line is cut short. False unless the whole file was read.
template <class Visit>
bool for_each_line(const char* path, Visit visit) {
  const long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  std::array<char, 256> line;
  std::array<char, 2048> chunk;
  std::size_t length = 0;
  long size = 0;
  while ((size = syscall(SYS_read, file, chunk.data(), chunk.size())) > 0) {
    for (const char letter : std::span(chunk.data(), static_cast<std::size_t>(size))) {
      if (letter == '\n') {
        visit(std::string_view(line.data(), length));
        length = 0;
      } else if (length < line.size()) {
        line[length++] = letter;
      }
    }
  }
  syscall(SYS_close, file);
  return size == 0;
}

/// For a line such as "Rss:  12 kB".
inline bool read_field(std::string_view line, std::string_view name, unsigned long& value) {
  if (!line.starts_with(name)) return false;
  value = 0;
  for (const char letter : line) {
    if (letter >= '0' && letter <= '9') value = value * 10 + static_cast<unsigned long>(letter - '0');
  }
  return true;
}

}  // namespace heaplight::agent
