#include "runners/dotnet/agent/descriptions.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

namespace heaplight::agent::dotnet {

Descriptions::Descriptions(const Runtime& runtime, const Tables& tables) : runtime_(runtime), tables_(tables) {
  const managed::Layout& managed = tables.managed;
  const std::uint32_t native = tables.append(managed.methods, managed.header->methods, {managed::Method::Kind::native});
  native_place_ = add_place(native, managed::Place::unknown_offset);
}

std::uint32_t Descriptions::place_of(FunctionId function, std::uintptr_t code_start, std::uintptr_t instruction) {
  constexpr std::uint32_t unknown = managed::Place::unknown_offset;
  const std::scoped_lock lock(mutex_);
  const auto definition = runtime_.definition_of(function);
  if (!definition) return add_place(generated_method(function), unknown);
  const bool has_lines = code_start != 0 && !module_of(definition->module).is_runtime;
  return add_place(declared_method(*definition),
                   has_lines ? runtime_.il_offset(code_start, instruction).value_or(unknown) : unknown);
}

std::uint32_t Descriptions::type_of(ClassId type) {
  const std::scoped_lock lock(mutex_);
  return add_type(type);
}

void Descriptions::forget(ModuleId module) {
  const std::scoped_lock lock(mutex_);
  modules_.erase(module);
  types_.clear();
}

managed::Text Descriptions::add_text(std::string_view text) {
  const managed::Layout& managed = tables_.managed;
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::uint32_t first = tables_.claim(managed.letters, managed.header->letters, size);
  if (first == 0) return {};
  std::ranges::copy(text, &managed.letters[first]);
  return {first, size};
}

Descriptions::KnownModule Descriptions::module_of(ModuleId module) {
  if (const auto known = modules_.find(module); known != modules_.end()) return known->second;
  std::string path = runtime_.module_path(module);
  // What is bundled into a single-file program has a path too, but no file.
  const bool has_file = access(path.c_str(), R_OK) == 0;
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  const bool is_runtime =
      has_file && (name == "System.Private.CoreLib.dll" || path.find(managed::framework_folder) != std::string::npos);

  managed::Module entry;
  if (!is_runtime) {
    const Metadata metadata = runtime_.metadata_of(module);
    entry.version_id = metadata.version_id();
    if (!has_file) path = metadata.module_name();
  }
  entry.path = add_text(path);
  const managed::Layout& managed = tables_.managed;
  return modules_[module] = {tables_.append(managed.modules, managed.header->modules, entry), is_runtime};
}

std::uint32_t Descriptions::declared_method(Definition definition) {
  const KnownModule module = module_of(definition.module);
  std::uint32_t& id = declared_methods_[{module.id, definition.token}];
  if (id != 0 || module.id == 0) return id;
  managed::Method entry{managed::Method::Kind::declared, module.id, definition.token};
  if (!module.is_runtime) entry.name = add_text(runtime_.metadata_of(definition.module).method_name(definition.token));
  return id = tables_.append(tables_.managed.methods, tables_.managed.header->methods, entry);
}

std::uint32_t Descriptions::generated_method(FunctionId function) {
  const std::string name = runtime_.generated_name(function);
  std::uint32_t& id = generated_methods_[name];
  if (id != 0) return id;
  return id = tables_.append(tables_.managed.methods, tables_.managed.header->methods,
                             {.kind = managed::Method::Kind::generated, .name = add_text(name)});
}

std::uint32_t Descriptions::add_place(std::uint32_t method, std::uint32_t il_offset) {
  std::uint32_t& id = places_[{method, il_offset}];
  if (id != 0 || method == 0) return id;
  return id = tables_.append(tables_.managed.places, tables_.managed.header->places, {method, il_offset});
}

std::uint32_t Descriptions::add_type(ClassId type) {
  if (const auto known = types_.find(type); known != types_.end()) return known->second;
  const ClassShape shape = runtime_.shape_of(type);
  std::vector<std::uint32_t> arguments;
  arguments.reserve(shape.arguments.size());
  for (const ClassId argument : shape.arguments) arguments.push_back(add_type(argument));

  const managed::Layout& managed = tables_.managed;
  managed::Type entry{.token = shape.definition.token, .rank = shape.rank, .is_value = shape.is_value ? 1U : 0U};
  entry.argument_count = static_cast<std::uint32_t>(arguments.size());
  entry.first_argument = tables_.claim(managed.type_arguments, managed.header->type_arguments, entry.argument_count);
  if (entry.first_argument == 0 || std::ranges::count(arguments, 0) != 0) return 0;
  std::ranges::copy(arguments, &managed.type_arguments[entry.first_argument]);
  if (shape.definition.module != ModuleId::none) {
    const KnownModule module = module_of(shape.definition.module);
    entry.module = module.id;
    if (!module.is_runtime) entry.name = add_text(runtime_.metadata_of(shape.definition.module).type_name(entry.token));
  }
  return types_[type] = tables_.append(managed.types, managed.header->types, entry);
}

}  // namespace heaplight::agent::dotnet
