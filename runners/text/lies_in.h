// Compares paths by their spelling alone.
#pragma once

#include <filesystem>

namespace heaplight::runners {

/// At any depth. Nothing lies in a folder without a name.
inline bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return !folder.empty() && file.native().starts_with((folder / "").native());
}

}  // namespace heaplight::runners
