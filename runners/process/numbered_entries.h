// Lists the processes or descriptors in a folder of /proc. It neither allocates nor locks, so the child
// of a fork may use it.
#pragma once

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <charconv>
#include <cstring>

#include "runners/process/descriptor.h"

namespace heaplight::runners {

/// Calls `visit(number)` for each entry of `folder` that is named by a number.
template <class Visit>
void for_each_numbered_entry(const Descriptor& folder, Visit visit) {
  alignas(dirent64) std::array<char, 8192> buffer{};
  for (ssize_t size = 0; (size = getdents64(folder.get(), buffer.data(), buffer.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
      offset += entry->d_reclen;
      const char* end = entry->d_name + std::strlen(entry->d_name);
      if (int number = 0; std::from_chars(entry->d_name, end, number).ptr == end) visit(number);
    }
  }
}

/// Calls `visit(descriptor)` for each one that this process has open. `visit` may close it.
template <class Visit>
void for_each_descriptor(Visit visit) {
  const Descriptor folder(open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for_each_numbered_entry(folder, [&](int number) {
    if (number != folder.get()) visit(number);
  });
}

}  // namespace heaplight::runners
