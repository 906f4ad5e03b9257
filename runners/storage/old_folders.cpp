#include "runners/storage/old_folders.h"

#include <map>
#include <system_error>

#include "runners/storage/folder_lock.h"

namespace heaplight::runners {

namespace fs = std::filesystem;

void mark_as_used(const fs::path& folder) {
  std::error_code ignored;
  fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
}

void remove_unless_in_use(const fs::path& folder, const FolderTest& may_go) {
  const auto lock = FolderLock::try_acquire(folder);
  if (!lock || lock->has_other_users() || (may_go && !may_go(folder))) return;
  // Under another name, so that a kill cannot leave half a build for the next run to trust.
  const fs::path leaving = folder.native() + ".removed";
  std::error_code error;
  fs::remove_all(leaving, error);
  fs::rename(folder, leaving, error);
  fs::remove_all(error ? folder : leaving, error);
}

void remove_old_folders(const fs::path& parent, std::size_t kept, const FolderTest& may_go) {
  std::multimap<fs::file_time_type, fs::path> by_age;
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    by_age.emplace(entry->last_write_time(ignored), *entry);
  }
  for (; by_age.size() > kept; by_age.erase(by_age.begin())) remove_unless_in_use(by_age.begin()->second, may_go);
}

}  // namespace heaplight::runners
