// The options of a build, as CMakeCache.txt holds them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::native::cmake {

struct Cache {
  struct Entry {
    std::string type;
    std::string value;
  };

  std::map<std::string, Entry> entries;

  /// Empty if it is not set.
  [[nodiscard]] std::string value(const std::string& name) const;
};

Cache parse_cache(std::string_view text);

/// The project's options that are off and whose names suggest that they would add `file`.
std::vector<std::string> options_that_may_add(const std::filesystem::path& file, const Cache& cache);

/// Nothing if there is none, or if it was made for another folder, as after a copy or in a container.
std::optional<Cache> read_cache(const std::filesystem::path& folder);

}  // namespace heaplight::runners::native::cmake
