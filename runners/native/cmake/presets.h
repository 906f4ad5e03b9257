// Reads the configure presets of CMakePresets.json and CMakeUserPresets.json.
// CMake can list their names, but not their folders or options.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runners/native/cmake/cache.h"

namespace heaplight::runners::native::cmake {

using Environment = std::map<std::string, std::optional<std::string>>;

struct Preset {
  std::string name;
  std::filesystem::path folder;  ///< Empty if it names none.
  Cache options;                 ///< With the generator and toolchain file, named as in a cache.
  Environment environment;
};

/// Those that can be used on this machine, with what they inherit and with their macros expanded.
/// A file or preset that is not valid is passed over: it must not keep a build folder from being used.
std::vector<Preset> read_presets(const std::filesystem::path& project);

}  // namespace heaplight::runners::native::cmake
