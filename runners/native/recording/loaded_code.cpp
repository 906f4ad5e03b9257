#include "runners/native/recording/loaded_code.h"

namespace heaplight::runners::native {

std::optional<LoadedBinary> module_in(const AgentMemory& memory, std::uint32_t id, Binaries& binaries) {
  if (!memory.layout().modules.holds(id)) return std::nullopt;
  const agent::shared::Module module = memory.layout().modules[id];
  if (module.build_id_size > module.build_id.size()) return std::nullopt;
  const std::string build_id(module.build_id.begin(), module.build_id.begin() + module.build_id_size);
  return LoadedBinary{&binaries.get(text_in(module.path), build_id), module.load_bias};
}

std::optional<CodeAddress> call_in(const AgentMemory& memory, std::uint32_t location, Binaries& binaries) {
  if (!memory.layout().locations.holds(location)) return std::nullopt;
  const agent::shared::Location& entry = memory.layout().locations[location];
  const bool is_entry = entry.is_entry != 0;
  // The return address itself may be on the next line, or in the next function.
  const std::uint64_t address = is_entry ? entry.address : entry.address - 1;
  const std::uint32_t module_id = entry.module;
  if (module_id == 0) return CodeAddress{nullptr, address, is_entry};
  const auto loaded = module_in(memory, module_id, binaries);
  return loaded ? std::optional(CodeAddress{loaded->binary, address - loaded->load_bias, is_entry}) : std::nullopt;
}

}  // namespace heaplight::runners::native
