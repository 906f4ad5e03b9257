// What compiler and linker flags mean for a profile.
#pragma once

#include <string>
#include <string_view>

#include "runners/native/cmake/cache.h"

namespace heaplight::runners::native::cmake {

struct Fitness {
  bool has_debug_information = false;
  std::string obstacle;  ///< A flag that keeps the agent out, such as "-static"; empty if there is none.

  /// Higher is better.
  [[nodiscard]] int rank() const { return obstacle.empty() ? 1 + static_cast<int>(has_debug_information) : 0; }
};

Fitness fitness_of(std::string_view compile_flags, std::string_view link_flags);

/// From a build's options alone. CMakeLists.txt has the last word, so this only tells which builds to try first.
Fitness likely_fitness(const Cache& options);

/// The same flags, less those that strip a binary or turn debug information off.
std::string without_stripping(std::string_view flags);

}  // namespace heaplight::runners::native::cmake
