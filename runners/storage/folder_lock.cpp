#include "runners/storage/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

#include "runners/process/tool.h"
#include "runners/storage/text_file.h"

// A turn is an `flock`, and being in use is a record lock for reading. Neither kind sees the other.

namespace heaplight::runners {
namespace {

using RecordLock = struct flock;

bool is_still_at(const std::filesystem::path& path, const Descriptor& folder) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && (fstat(folder.get(), &opened) != 0 || named.st_ino == opened.st_ino);
}

}  // namespace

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
  if (!descriptor && errno == ENOENT) return std::nullopt;
  const int kind = use == Use::shared ? LOCK_SH : LOCK_EX;
  // On a file system that has no locks, going on without one is better than not building at all.
  if (flock(descriptor.get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  if (!is_still_at(folder, descriptor)) return std::nullopt;
  const RecordLock in_use{.l_type = F_RDLCK};
  fcntl(descriptor.get(), F_OFD_SETLK, &in_use);
  return FolderLock(std::move(descriptor));
}

void FolderLock::release() { flock(folder_.get(), LOCK_UN); }

bool FolderLock::has_other_users() const {
  RecordLock alone{.l_type = F_WRLCK};
  return fcntl(folder_.get(), F_OFD_GETLK, &alone) == 0 && alone.l_type != F_UNLCK;
}

}  // namespace heaplight::runners
