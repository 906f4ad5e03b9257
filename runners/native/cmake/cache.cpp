#include "runners/native/cmake/cache.h"

#include "runners/native/builds/paths.h"
#include "runners/storage/text_file.h"
#include "runners/words.h"

namespace heaplight::runners::native::cmake {

std::string Cache::value(const std::string& name) const {
  const auto entry = entries.find(name);
  return entry == entries.end() ? "" : entry->second.value;
}

Cache parse_cache(std::string_view text) {
  Cache cache;
  for (const std::string& line : split(text, "\r\n")) {
    if (line.starts_with('#') || line.starts_with("//")) continue;
    // NAME:TYPE=VALUE. CMake quotes a name that holds a colon, and a value that ends in a space.
    const bool is_quoted = line.starts_with('"');
    const std::size_t colon = line.find(':', is_quoted ? line.find('"', 1) : 0);
    const std::size_t equals = line.find('=', colon);
    if (equals == std::string::npos) continue;
    std::string value = line.substr(equals + 1);
    if (value.size() >= 2 && value.starts_with('\'') && value.ends_with('\''))
      value = value.substr(1, value.size() - 2);
    cache.entries[is_quoted ? line.substr(1, colon - 2) : line.substr(0, colon)] = {
        line.substr(colon + 1, equals - colon - 1), std::move(value)};
  }
  return cache;
}

std::optional<Cache> read_cache(const fs::path& folder) {
  Cache cache = parse_cache(read_text(folder / "CMakeCache.txt").value_or(""));
  if (!is_same(cache.value("CMAKE_CACHEFILE_DIR"), folder)) return std::nullopt;
  return cache;
}

}  // namespace heaplight::runners::native::cmake
