// Spells the agent's types as C# does. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "runners/dotnet/recording/managed_memory.h"
#include "runners/dotnet/recording/modules.h"

namespace heaplight::runners::dotnet {

struct NamedType {
  /// For an array, that of its innermost element.
  std::string stem;
  /// "[][,]" for an array of `int[,]`.
  std::string ranks;
  /// For an array, whether its own elements are values.
  bool is_value = false;
  const LoadedModule* module = nullptr;

  [[nodiscard]] std::string name() const { return stem + ranks; }
};

class TypeNames {
 public:
  TypeNames(const ManagedMemory& memory, Modules& modules) : memory_(memory), modules_(modules) {}

  /// Null if the id makes no sense.
  const NamedType* find(std::uint32_t id) { return find(id, 0); }

 private:
  const NamedType* find(std::uint32_t id, int depth);

  const ManagedMemory& memory_;
  Modules& modules_;
  std::unordered_map<std::uint32_t, NamedType> types_;
};

}  // namespace heaplight::runners::dotnet
