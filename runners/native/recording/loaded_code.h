// The modules and return addresses in an agent's memory, as places in files. Any thread may call it.
#pragma once

#include <cstdint>
#include <optional>

#include "runners/counting/recording/agent_memory.h"
#include "runners/native/symbols/binary.h"

namespace heaplight::runners::native {

struct LoadedBinary {
  Binary* binary = nullptr;
  std::uint64_t load_bias = 0;
};

/// An instruction, as its file numbers it.
struct CodeAddress {
  Binary* binary = nullptr;  ///< Null for generated code.
  std::uint64_t address = 0;
  /// It stands for the function that starts here, and for no line within it.
  bool is_entry = false;
};

// Each gives nothing for an entry that cannot be right.
std::optional<LoadedBinary> module_in(const AgentMemory& memory, std::uint32_t id, Binaries& binaries);
/// The call that a location returns from, or the entry that it names.
std::optional<CodeAddress> call_in(const AgentMemory& memory, std::uint32_t location, Binaries& binaries);

}  // namespace heaplight::runners::native
