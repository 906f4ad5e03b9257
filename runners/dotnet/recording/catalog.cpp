#include "runners/dotnet/recording/catalog.h"

#include <optional>

#include "protocol/run.pb.h"

namespace heaplight::runners::dotnet {
namespace {

using Kind = managed::Method::Kind;

Part part_of(Kind kind, const MethodName& name, bool is_runtime) {
  if (kind == Kind::native || (is_runtime && is_transition(name.name))) return Part::native;
  if (kind == Kind::generated) return is_stub(name.name) ? Part::stub : Part::plain;
  if (is_runtime && is_allocator(name.name)) return Part::allocator;
  if (is_runtime && starts_async_body(name.name)) return Part::async_builder;
  if (name.starts_state_machine) return Part::async_method;
  return name.is_state_machine ? Part::async_body : Part::plain;
}

records::Type::Kind kind_of(const NamedType& type) {
  if (type.ranks.empty()) return type.is_value ? records::Type::VALUE : records::Type::REFERENCE;
  return type.is_value ? records::Type::VALUE_ARRAY : records::Type::REFERENCE_ARRAY;
}

}  // namespace

Call Catalog::call_at(std::uint32_t place) {
  if (const auto known = calls_.find(place); known != calls_.end()) return known->second;
  const auto entry = memory_.place(place);
  const KnownMethod* const method = entry ? method_of(entry->method) : nullptr;
  if (method == nullptr) return {};
  if (method->part == Part::native) return calls_[place] = {native_frame(), Part::native};

  std::optional<SourcePosition> position;
  if (method->assembly != nullptr) {
    if (entry->il_offset != managed::Place::unknown_offset) {
      position = method->assembly->position_at(method->token, entry->il_offset);
    }
    if (!position) position = method->assembly->position_of(method->token);
  }
  return calls_[place] = {frame_at(method->function, position.value_or(SourcePosition())), method->part};
}

std::uint32_t Catalog::native_frame() {
  if (native_frame_ != 0) return native_frame_;
  records::Function function;
  function.set_name("[native code]");
  function.set_is_system(true);
  function.set_is_native(true);
  return native_frame_ = frame_at(definitions_.add(std::move(function)), {});
}

std::uint32_t Catalog::type_of(std::uint32_t agents_type) {
  if (const auto known = types_.find(agents_type); known != types_.end()) return known->second;
  const NamedType* const type = type_names_.find(agents_type);
  if (type == nullptr) return 0;
  records::Type record;
  record.set_name(type->name());
  record.set_kind(kind_of(*type));
  if (type->module != nullptr) record.set_module(type->module->path);
  std::uint32_t& id = type_ids_[{record.name(), record.module()}];
  if (id == 0) id = definitions_.add(std::move(record));
  return types_[agents_type] = id;
}

const Catalog::KnownMethod* Catalog::method_of(std::uint32_t id) {
  if (const auto known = methods_.find(id); known != methods_.end()) return &known->second;
  const auto method = memory_.method(id);
  return method ? &(methods_[id] = describe(*method)) : nullptr;
}

Catalog::KnownMethod Catalog::describe(const managed::Method& method) {
  const LoadedModule* const module = modules_.find(method.module);
  const MethodName name = modules_.name_of(method);
  KnownMethod known{.part = part_of(method.kind, name, module != nullptr && module->origin == Origin::runtime),
                    .assembly = module != nullptr ? module->assembly.get() : nullptr,
                    .token = Token{method.token}};
  if (known.part == Part::native) return known;

  records::Function function;
  function.set_name(name.name);
  if (name.full_name != name.name) function.set_full_name(name.full_name);
  if (module != nullptr) function.set_module(module->path);
  function.set_is_system(module == nullptr || module->origin != Origin::user);
  function.set_is_native(known.part == Part::stub);
  if (const auto position = known.assembly != nullptr ? known.assembly->position_of(known.token) : std::nullopt) {
    function.set_file(position->file);
    function.set_line(position->line);
  }
  std::uint32_t& id = function_ids_[{function.module(), function.name(), function.full_name()}];
  if (id == 0) {
    std::string file = function.file();
    id = definitions_.add(std::move(function));
    function_files_[id] = std::move(file);
  }
  known.function = id;
  return known;
}

std::uint32_t Catalog::frame_at(std::uint32_t function, const SourcePosition& position) {
  std::uint32_t& id = frame_ids_[{function, position.file, position.line, position.column}];
  if (id != 0) return id;
  records::Frame frame;
  frame.set_function(function);
  if (position.file != function_files_[function]) frame.set_file(position.file);
  frame.set_line(position.line);
  frame.set_column(position.column);
  return id = definitions_.add(std::move(frame));
}

}  // namespace heaplight::runners::dotnet
