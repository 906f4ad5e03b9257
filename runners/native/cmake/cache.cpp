#include "runners/native/cmake/cache.h"

#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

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

std::vector<std::string> options_that_may_add(const fs::path& file, const Cache& cache) {
  const auto has_word = [](const std::string& name, std::string_view start) {
    return std::ranges::any_of(split(ascii_uppercase(name), "_-/"),
                               [&](const std::string& word) { return word.starts_with(start); });
  };
  const std::string folder = real(file).parent_path().lexically_relative(real(cache.value("CMAKE_HOME_DIRECTORY")));
  std::vector<std::string> names;
  for (const std::string_view kind : {"SAMPLE", "EXAMPLE", "BENCH", "TEST"}) {
    if (kind != "TEST" && !has_word(folder, kind)) continue;
    for (const auto& [name, entry] : cache.entries) {
      const std::string value = ascii_uppercase(entry.value);
      const bool is_off = value == "OFF" || value == "FALSE" || value == "NO" || value == "0";
      const bool is_inverse = has_word(name, "DISABLE") || has_word(name, "SKIP");
      if (entry.type == "BOOL" && is_off && !is_inverse && has_word(name, kind)) names.push_back(name);
    }
    if (!names.empty()) break;
  }
  return names;
}

std::optional<Cache> read_cache(const fs::path& folder) {
  Cache cache = parse_cache(read_text(folder / "CMakeCache.txt").value_or(""));
  if (!is_same(cache.value("CMAKE_CACHEFILE_DIR"), folder)) return std::nullopt;
  return cache;
}

}  // namespace heaplight::runners::native::cmake
