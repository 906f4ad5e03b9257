// The files of one process's modules, opened as they are needed. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/recording/code_roles.h"
#include "runners/dotnet/recording/managed_memory.h"

namespace heaplight::runners::dotnet {

struct LoadedModule {
  /// Only a name if it has no file.
  std::string path;
  /// Null if it has no file, or that is not the one that ran.
  std::unique_ptr<Assembly> assembly;
  Origin origin = Origin::user;

  [[nodiscard]] bool has_file() const { return path.starts_with('/'); }
};

class Modules {
 public:
  explicit Modules(const ManagedMemory& memory) : memory_(memory) {}

  /// Null if the id makes no sense.
  const LoadedModule* find(std::uint32_t id);

  /// From the module's file, or else as the agent wrote it.
  MethodName name_of(const managed::Method& method);

  /// Those that were asked for.
  [[nodiscard]] const std::map<std::uint32_t, LoadedModule>& all() const { return modules_; }

 private:
  const ManagedMemory& memory_;
  std::map<std::uint32_t, LoadedModule> modules_;
};

}  // namespace heaplight::runners::dotnet
