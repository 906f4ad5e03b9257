// Finds on this machine the source files that a profile recorded under another path, as on a CI runner.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace heaplight::workspace {

struct RecordedFile {
  std::string path;
  bool is_user = false;  ///< Someone else's `util.go` is no reason to think of the user's.
};

/// `roots` and the configured ones, by their real paths and each once.
std::vector<std::filesystem::path> folders_to_search(const std::vector<std::string>& roots);

/// Maps each recorded path that is not here to the file under `roots` whose path ends most like it. Showing the wrong
/// file is worse than showing none, so a path is left out when in doubt.
std::map<std::string, std::string> find_moved_sources(const std::vector<RecordedFile>& recorded,
                                                      const std::vector<std::filesystem::path>& roots);

}  // namespace heaplight::workspace
