// A file for a child to write. It needs no room on a disk, only this user can open it, and not even a killed Heaplight
// leaves it behind.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "runners/process/descriptor.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners {

class MemoryFile {
 public:
  MemoryFile() : file_(memfd_create("heaplight-report", MFD_CLOEXEC)) {
    if (!file_) throw std::system_error(errno, std::generic_category(), "Cannot make a file in memory");
  }

  /// By which other processes open it.
  [[nodiscard]] std::string path() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file_.get());
  }
  [[nodiscard]] std::string read() const { return read_text(path()).value_or(""); }

 private:
  Descriptor file_;
};

}  // namespace heaplight::runners
