// Tells the executables that .NET makes from all others.
#pragma once

#include <cstdint>
#include <filesystem>

namespace heaplight::runners::dotnet {

enum class ExecutableKind : std::uint8_t {
  other,
  app_host,  ///< It starts the runtime, with an assembly that is beside it or within it.
  native_aot,
};

ExecutableKind kind_of_executable(const std::filesystem::path& file);

}  // namespace heaplight::runners::dotnet
