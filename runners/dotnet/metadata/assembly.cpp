#include "runners/dotnet/metadata/assembly.h"

#include <algorithm>
#include <utility>

#include "protocol/text.h"
#include "runners/dotnet/metadata/byte_reader.h"
#include "runners/dotnet/metadata/declarations.h"
#include "runners/dotnet/metadata/image.h"
#include "runners/dotnet/metadata/names.h"
#include "runners/dotnet/metadata/portable_pdb.h"

namespace heaplight::runners::dotnet {
namespace {

namespace column = metadata::column;
using metadata::Row;
using metadata::RowNumber;
using metadata::Table;
using metadata::Tables;

template <typename Result, typename Read>
Result or_unknown(Read read) try {
  return read();
} catch (const metadata::Malformed&) {
  return {};
}

RowNumber row_in(Table table, Token token) {
  const auto value = static_cast<std::uint32_t>(token);
  metadata::require(value >> 24 == static_cast<std::uint32_t>(table));
  return value & 0xFF'FFFF;
}

Token method_token(RowNumber row) {
  return row == 0 ? Token::none : static_cast<Token>(static_cast<std::uint32_t>(Table::method_def) << 24 | row);
}

/// Other languages and obfuscators allow any name. A semicolon would split a frame in folded stacks.
std::string as_frame_text(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter == ';' || letter < ' '; }, '_');
  return valid_utf8(name);
}

std::optional<metadata::Attribute> assembly_attribute(const Tables& tables, std::string_view type) {
  for (metadata::Attribute& attribute : attributes_of(tables, {Table::assembly, 1})) {
    if (attribute.type == type) return std::move(attribute);
  }
  return std::nullopt;
}

std::string assembly_attribute_text(const Tables& tables, std::string_view type) {
  return or_unknown<std::string>([&] {
    const std::optional<metadata::Attribute> attribute = assembly_attribute(tables, type);
    return attribute ? valid_utf8(attribute->text()) : "";
  });
}

DeclaredMethod declared_method(const Tables& tables, RowNumber row) {
  constexpr std::uint32_t is_static = 0x10;
  DeclaredMethod method{.token = method_token(row),
                        .name = std::string(tables.string(column::method_name, row)),
                        .is_static = (tables.number(column::method_flags, row) & is_static) != 0};
  for (metadata::Attribute& attribute : attributes_of(tables, {Table::method_def, row})) {
    method.attributes.push_back(std::move(attribute.type));
  }
  if (const auto machine = state_machine_of(tables, row); machine && !machine->is_iterator) {
    method.async_body = method_token(method_called(tables, machine->type, "MoveNext"));
  }
  return method;
}

DeclaredType declared_type(const Tables& tables, RowNumber row) {
  DeclaredType type;
  for (const RowNumber method : methods_of(tables, row)) type.methods.push_back(declared_method(tables, method));
  const Row base = without_arguments(tables, tables.target(column::type_base, row));
  if (!base) return type;
  type.base_type = reflection_name(tables, base);
  if (base.table != Table::type_ref) return type;
  const Row scope = tables.target(column::type_ref_scope, nesting_of(tables, base).front().number);
  if (scope.table == Table::assembly_ref) type.base_assembly = tables.string(column::assembly_ref_name, scope.number);
  return type;
}

}  // namespace

struct Assembly::State {
  explicit State(metadata::Image image) : tables(std::move(image.metadata)), debug_data(std::move(image.debug_data)) {}

  /// Null if there is none. It is inflated when first needed.
  const metadata::PortablePdb* lines() {
    if (debug_data.bytes.empty()) return pdb.get();
    pdb = or_unknown<std::unique_ptr<metadata::PortablePdb>>(
        [&] { return std::make_unique<metadata::PortablePdb>(inflated(std::exchange(debug_data, {}))); });
    return pdb.get();
  }

  Tables tables;
  metadata::DebugData debug_data;
  std::unique_ptr<metadata::PortablePdb> pdb;
};

Assembly::Assembly(std::unique_ptr<State> state) : state_(std::move(state)) {}
Assembly::~Assembly() = default;

std::unique_ptr<Assembly> Assembly::open(const std::filesystem::path& file) {
  return or_unknown<std::unique_ptr<Assembly>>(
      [&] { return std::unique_ptr<Assembly>(new Assembly(std::make_unique<State>(metadata::read_image(file)))); });
}

std::array<std::uint8_t, 16> Assembly::version_id() const {
  std::array<std::uint8_t, 16> id{};
  std::ranges::copy(or_unknown<std::string_view>([&] { return state_->tables.guid(column::module_version_id, 1); }),
                    id.begin());
  return id;
}

std::vector<std::string> Assembly::references() const {
  return or_unknown<std::vector<std::string>>([&tables = state_->tables] {
    std::vector<std::string> names;
    for (const RowNumber row : tables.rows(Table::assembly_ref)) {
      names.emplace_back(tables.string(column::assembly_ref_name, row));
    }
    return names;
  });
}

std::string Assembly::target_framework() const {
  return assembly_attribute_text(state_->tables, "System.Runtime.Versioning.TargetFrameworkAttribute");
}

std::string Assembly::configuration() const {
  return assembly_attribute_text(state_->tables, "System.Reflection.AssemblyConfigurationAttribute");
}

bool Assembly::is_optimized() const {
  return !or_unknown<bool>([&] {
    const auto attribute = assembly_attribute(state_->tables, "System.Diagnostics.DebuggableAttribute");
    if (!attribute) return false;
    // Two booleans, or flags with the same bits: "track the code" and "do not optimize". It takes both.
    constexpr std::uint32_t unoptimized = 0x101;
    return (metadata::ByteReader(attribute->arguments).u16() & unoptimized) == unoptimized;
  });
}

std::optional<std::string> Assembly::type_name(Token type, std::span<const std::string> arguments) const {
  return or_unknown<std::optional<std::string>>([&] {
    return as_frame_text(
        metadata::type_name(state_->tables, {Table::type_def, row_in(Table::type_def, type)}, arguments));
  });
}

std::optional<MethodName> Assembly::method_name(Token method) const {
  return or_unknown<std::optional<MethodName>>([&] {
    MethodName named = metadata::method_name(state_->tables, row_in(Table::method_def, method));
    named.name = as_frame_text(std::move(named.name));
    named.full_name = as_frame_text(std::move(named.full_name));
    return named;
  });
}

std::optional<DeclaredType> Assembly::find_type(std::string_view name) const {
  return or_unknown<std::optional<DeclaredType>>([&, &tables = state_->tables]() -> std::optional<DeclaredType> {
    for (const RowNumber row : tables.rows(Table::type_def)) {
      if (!name.ends_with(tables.string(column::type_name, row))) continue;
      if (reflection_name(tables, {Table::type_def, row}) == name) return declared_type(tables, row);
    }
    return std::nullopt;
  });
}

bool Assembly::has_lines() const { return state_->lines() != nullptr; }

std::optional<SourcePosition> Assembly::position_at(Token method, std::uint32_t il_offset) const {
  if (!has_lines()) return std::nullopt;
  auto position = or_unknown<std::optional<SourcePosition>>(
      [&] { return state_->lines()->position_at(row_in(Table::method_def, method), il_offset); });
  return position ? position : position_of(method);
}

std::optional<SourcePosition> Assembly::position_of(Token method) const {
  if (!has_lines()) return std::nullopt;
  return or_unknown<std::optional<SourcePosition>>([&, &tables = state_->tables] {
    const RowNumber row = row_in(Table::method_def, method);
    // A method that starts a state machine allocates it, but has no lines of its own.
    const std::optional<metadata::StateMachine> machine = state_machine_of(tables, row);
    return state_->lines()->position_of(machine ? method_called(tables, machine->type, "MoveNext") : row);
  });
}

std::vector<std::string> Assembly::source_files() const {
  if (!has_lines()) return {};
  return or_unknown<std::vector<std::string>>([&] { return state_->lines()->source_files(); });
}

}  // namespace heaplight::runners::dotnet
