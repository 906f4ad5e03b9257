// Bounds a folder of the cache that holds a folder for each build. Any number of Heaplights may do so at once.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

namespace heaplight::runners {

/// Makes `folder` the last of its neighbours to go.
void mark_as_used(const std::filesystem::path& folder);

using FolderTest = std::function<bool(const std::filesystem::path&)>;

/// Does nothing while a FolderLock on it exists, released or not. `may_go` is asked while no run can enter.
void remove_unless_in_use(const std::filesystem::path& folder, const FolderTest& may_go = nullptr);

/// The same for each folder in `parent` but the `kept` that were used or changed last.
void remove_old_folders(const std::filesystem::path& parent, std::size_t kept, const FolderTest& may_go = nullptr);

}  // namespace heaplight::runners
