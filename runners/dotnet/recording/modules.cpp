#include "runners/dotnet/recording/modules.h"

#include <fmt/format.h>

#include <utility>

namespace heaplight::runners::dotnet {

const LoadedModule* Modules::find(std::uint32_t id) {
  if (const auto known = modules_.find(id); known != modules_.end()) return &known->second;
  const auto entry = memory_.module(id);
  if (!entry) return nullptr;
  LoadedModule& module = modules_[id];
  module.path = memory_.text(entry->path);
  if (module.has_file()) module.assembly = Assembly::open(module.path);
  const bool may_change = entry->version_id != managed::Module().version_id;
  if (module.assembly && may_change && module.assembly->version_id() != entry->version_id) module.assembly.reset();
  module.origin = origin_of(module.path, module.assembly && module.assembly->has_lines());
  return &module;
}

MethodName Modules::name_of(const managed::Method& method) {
  const LoadedModule* const module = find(method.module);
  if (module != nullptr && module->assembly) {
    if (auto name = module->assembly->method_name(Token{method.token})) return std::move(*name);
  }
  std::string name = memory_.text(method.name);
  if (name.empty()) name = module != nullptr ? fmt::format("[method {:#010x}]", method.token) : "[generated code]";
  return {std::move(name)};
}

}  // namespace heaplight::runners::dotnet
