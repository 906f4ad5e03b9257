#include "runners/storage/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <thread>

#include "runners/process/tool.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners {

FolderLock FolderLock::acquire(const std::filesystem::path& folder, RunHost& host, Use use) {
  for (bool has_waited = false;; has_waited = true) {
    make_folder(folder);
    if (auto lock = try_acquire(folder, use)) return std::move(*lock);
    if (!has_waited) host.progress("Waiting for another run in " + folder.string());
    throw_if_stopped(host);
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
}

std::optional<FolderLock> FolderLock::try_acquire(const std::filesystem::path& folder, Use use) {
  Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const int kind = use == Use::shared ? LOCK_SH : LOCK_EX;
  // On a file system that has no locks, going on without one is better than not building at all.
  if (flock(descriptor.get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return FolderLock(std::move(descriptor));
}

}  // namespace heaplight::runners
