#include "runners/dotnet/agent/runtime.h"

#include <algorithm>
#include <cstring>

#include "runners/dotnet/agent/utf16.h"

namespace heaplight::agent::dotnet {
namespace {

constexpr Guid profiler_info3{0xB555ED4F, 0x452A, 0x4E54, {0x8B, 0x39, 0xB5, 0x36, 0x0B, 0xAD, 0x32, 0xA0}};
constexpr Guid profiler_info10{0x2F1B5152, 0xC869, 0x40C9, {0xAA, 0x5F, 0x3A, 0xBE, 0x02, 0x6B, 0xD7, 0x20}};
constexpr Guid metadata_import{0x7DAC8207, 0xD3AE, 0x4C75, {0x9B, 0x67, 0x92, 0x80, 0x1A, 0x49, 0x7D, 0x44}};

/// Of ICorProfilerInfo10.
enum InfoSlot : std::uint8_t {
  get_class_from_object = 3,
  is_array_class = 11,
  get_function_info = 15,
  get_module_info = 20,
  get_module_metadata = 21,
  get_il_function_body = 22,
  force_gc = 28,
  do_stack_snapshot = 36,
  get_class_layout = 40,
  get_class_id_info2 = 41,
  get_box_class_layout = 47,
  get_generation_bounds = 54,
  set_function_id_mapper2 = 59,
  set_enter_leave_function_hooks3_with_info = 62,
  get_function_leave3_info = 64,
  get_runtime_information = 67,
  set_event_mask2 = 82,
  is_function_dynamic = 87,
  get_function_from_ip3 = 88,
  get_dynamic_function_info = 89,
  get_native_code_start_addresses = 90,
  get_il_to_native_mapping3 = 91,
  get_code_info4 = 92,
  is_frozen_object = 94,
};

/// `fill(capacity, &count, items)` is a call that lists things, and says how many there are.
template <class T, class Fill>
std::vector<T> list_of(Fill fill) {
  std::vector<T> items;
  std::uint32_t count = 16;
  while (count > items.size()) {
    items.resize(count);
    const Status status = fill(count, &count, items.data());
    if (status < 0 && count <= items.size()) return {};
  }
  items.resize(count);
  return items;
}

struct CodeRange {
  std::uintptr_t start;
  std::size_t size;
};

}  // namespace

Runtime::Runtime(ComPointer unknown) : info_(unknown.as(profiler_info10)) {
  std::uint16_t major = 0;
  if (const ComPointer older = unknown.as(profiler_info3)) {
    older.call(get_runtime_information, nullptr, nullptr, &major, nullptr, nullptr, nullptr, 0U, nullptr, nullptr);
  }
  major_version_ = major;
}

bool Runtime::listen_to(std::uint64_t events) const {
  return info_.call(set_event_mask2, static_cast<std::uint32_t>(events), static_cast<std::uint32_t>(events >> 32)) ==
         ok;
}

void Runtime::set_hooks(Mapper mapper, Hook enter, Hook leave, Hook tail_call) const {
  info_.call(set_function_id_mapper2, mapper, nullptr);
  info_.call(set_enter_leave_function_hooks3_with_info, enter, leave, tail_call);
}

std::uintptr_t Runtime::returned_word(FunctionId function, std::uintptr_t call) const {
  struct {
    const void* start;
    std::uint32_t size;
  } value{};
  std::uintptr_t frame = 0;
  std::uintptr_t word = 0;
  if (info_.call(get_function_leave3_info, function, call, &frame, &value) == ok && value.size >= sizeof word) {
    std::memcpy(&word, value.start, sizeof word);
  }
  return word;
}

bool Runtime::is_frozen(std::uintptr_t object) const {
  std::int32_t answer = 0;
  return info_.call(is_frozen_object, object, &answer) == ok && answer != 0;
}

ClassId Runtime::class_of(std::uintptr_t object) const {
  ClassId type{};
  info_.call(get_class_from_object, object, &type);
  return type;
}

ClassShape Runtime::shape_of(ClassId type) const {
  ClassShape shape;
  std::uint32_t ignored = 0;
  if (ClassId element{}; info_.call(is_array_class, type, &ignored, &element, &shape.rank) == ok) {
    shape.arguments = {element};
    return shape;
  }
  shape.rank = 0;
  const auto describe = [&](std::uint32_t capacity, std::uint32_t* count, ClassId* arguments) {
    return info_.call(get_class_id_info2, type, &shape.definition.module, &shape.definition.token, &shape.parent,
                      capacity, count, arguments);
  };
  // With room for some, it tells how many it filled in, and not how many there are.
  std::uint32_t count = 0;
  if (describe(0, &count, nullptr) != ok) return {.is_value = true};
  shape.arguments.resize(count);
  if (count != 0) describe(count, &count, shape.arguments.data());
  shape.is_value = info_.call(get_box_class_layout, type, &ignored) == ok;
  return shape;
}

std::uint32_t Runtime::field_offset(ClassId type, const char16_t* name) const {
  struct Field {
    std::uint32_t token, offset;
  };
  const Definition definition = shape_of(type).definition;
  const std::uint32_t token = metadata_of(definition.module).field(definition.token, name);
  std::uint32_t count = 0;
  info_.call(get_class_layout, type, nullptr, 0U, &count, nullptr);
  std::vector<Field> fields(count);
  info_.call(get_class_layout, type, fields.data(), count, &count, nullptr);
  const auto found = std::ranges::find(fields, token, &Field::token);
  return found != fields.end() ? found->offset : 0;
}

FunctionId Runtime::function_at(std::uintptr_t instruction) const {
  FunctionId function{};
  std::uintptr_t version = 0;
  return info_.call(get_function_from_ip3, instruction, &function, &version) == ok ? function : FunctionId::none;
}

std::optional<Definition> Runtime::definition_of(FunctionId function) const {
  std::int32_t is_generated = 0;
  info_.call(is_function_dynamic, function, &is_generated);
  Definition found;
  if (is_generated != 0 || info_.call(get_function_info, function, nullptr, &found.module, &found.token) != ok) {
    return std::nullopt;
  }
  return found;
}

std::span<const std::uint8_t> Runtime::body_of(Definition method) const {
  const std::uint8_t* start = nullptr;
  std::uint32_t size = 0;
  info_.call(get_il_function_body, method.module, method.token, &start, &size);
  return {start, size};
}

std::string Runtime::generated_name(FunctionId function) const {
  return text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    ModuleId module{};
    const void* signature = nullptr;
    std::uint32_t signature_size = 0;
    info_.call(get_dynamic_function_info, function, &module, &signature, &signature_size, capacity, size, letters);
  });
}

std::uintptr_t Runtime::code_start(FunctionId function, std::uintptr_t instruction) const {
  const auto starts = list_of<std::uintptr_t>(
      [&](auto... list) { return info_.call(get_native_code_start_addresses, function, std::uintptr_t{0}, list...); });
  for (const std::uintptr_t start : starts) {
    const auto parts = list_of<CodeRange>([&](auto... list) { return info_.call(get_code_info4, start, list...); });
    if (std::ranges::any_of(parts, [&](CodeRange part) { return instruction - part.start < part.size; })) return start;
  }
  return 0;
}

std::optional<std::uint32_t> Runtime::il_offset(std::uintptr_t code_start, std::uintptr_t instruction) const {
  struct Mapping {
    std::int32_t il_offset;  ///< Negative for a prolog, an epilog, or code that the compiler made up.
    std::uint32_t start, end;
  };
  std::uint32_t count = 0;
  info_.call(get_il_to_native_mapping3, code_start, 0U, &count, nullptr);
  std::vector<Mapping> mappings(count);
  if (count == 0 || info_.call(get_il_to_native_mapping3, code_start, count, &count, mappings.data()) != ok) {
    return std::nullopt;
  }
  const Mapping* nearest = nullptr;
  for (const Mapping& each : mappings) {
    if (each.il_offset < 0 || each.start > instruction - code_start) continue;
    if (nearest == nullptr || each.start >= nearest->start) nearest = &each;
  }
  return nearest != nullptr ? std::optional<std::uint32_t>(nearest->il_offset) : std::nullopt;
}

std::string Runtime::module_path(ModuleId module) const {
  const std::string name = text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    info_.call(get_module_info, module, nullptr, capacity, size, letters, nullptr);
  });
  return name.starts_with('/') ? name : "";
}

Metadata Runtime::metadata_of(ModuleId module, bool to_write) const {
  void* reader = nullptr;
  const Status status = info_.call(get_module_metadata, module, to_write ? 1U : 0U, &metadata_import, &reader);
  return Metadata(ComPointer(status == ok ? reader : nullptr));
}

bool Runtime::snapshot_stack(std::vector<std::uintptr_t>& addresses) const {
  const auto add = +[](FunctionId function, std::uintptr_t address, std::uintptr_t /*frame*/, std::uint32_t /*size*/,
                       const void* /*registers*/, std::vector<std::uintptr_t>* list) {
    list->push_back(function != FunctionId::none ? address : 0);
    return ok;
  };
  addresses.clear();
  return info_.call(do_stack_snapshot, nullptr, add, 0U, &addresses, nullptr, 0U) == ok;
}

void Runtime::restore_return_addresses() const {
  // Starting a walk does it.
  const auto stop = +[] { return Status{1}; };
  info_.call(do_stack_snapshot, nullptr, stop, 0U, nullptr, nullptr, 0U);
}

std::vector<GenerationRange> Runtime::generation_ranges() const {
  return list_of<GenerationRange>([&](auto... list) { return info_.call(get_generation_bounds, list...); });
}

void Runtime::force_collection() const { info_.call(force_gc); }

}  // namespace heaplight::agent::dotnet
