// Lists a folder, such as the processes or descriptors in /proc. It neither allocates nor locks, so the child
// of a fork may use it.
#pragma once

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <charconv>
#include <cstring>

#include "runners/process/descriptor.h"

namespace heaplight::runners {

/// Calls `visit(name)` for each entry of `folder`, "." and ".." among them.
template <class Visit>
void for_each_entry(const Descriptor& folder, Visit visit) {
  alignas(dirent64) std::array<char, 8192> buffer{};
  for (ssize_t size = 0; (size = getdents64(folder.get(), buffer.data(), buffer.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
      offset += entry->d_reclen;
      visit(static_cast<const char*>(entry->d_name));
    }
  }
}

/// Calls `visit(number)` for each entry of `folder` that is named by a number.
template <class Visit>
void for_each_numbered_entry(const Descriptor& folder, Visit visit) {
  for_each_entry(folder, [&](const char* name) {
    const char* end = name + std::strlen(name);
    if (int number = 0; std::from_chars(name, end, number).ptr == end) visit(number);
  });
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
