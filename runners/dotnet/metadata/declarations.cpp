#include "runners/dotnet/metadata/declarations.h"

#include <algorithm>

#include "runners/dotnet/metadata/byte_reader.h"
#include "runners/dotnet/metadata/generated_name.h"
#include "runners/dotnet/metadata/signature.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

Row type_around(const Tables& tables, Row type) {
  if (type.table == Table::type_ref) {
    const Row scope = tables.target(column::type_ref_scope, type.number);
    return scope.table == Table::type_ref ? scope : Row();
  }
  require(type.table == Table::type_def);
  const RowNumbers found = tables.pointing_at(column::nested_type, type);
  return found.empty() ? Row() : tables.target(column::enclosing_type, found.front());
}

/// The name of the innermost type in "Outer+<Pairs<A\,B>-Read>d__1".
std::string innermost_name(std::string_view reflected) {
  std::string name;
  for (std::size_t at = 0; at < reflected.size(); ++at) {
    if (reflected[at] == '+') {
      name.clear();
    } else {
      if (reflected[at] == '\\' && at + 1 < reflected.size()) ++at;
      name += reflected[at];
    }
  }
  return name;
}

}  // namespace

std::string_view name_of(const Tables& tables, Row type_or_method) {
  const auto [table, row] = type_or_method;
  if (table == Table::method_def) return tables.string(column::method_name, row);
  require(table == Table::type_def || table == Table::type_ref);
  return tables.string(table == Table::type_def ? column::type_name : column::type_ref_name, row);
}

std::string_view namespace_of(const Tables& tables, Row type) {
  return tables.string(type.table == Table::type_def ? column::type_namespace : column::type_ref_namespace,
                       type.number);
}

std::vector<Row> nesting_of(const Tables& tables, Row type) {
  constexpr std::size_t deepest = 32;
  std::vector<Row> nesting;
  for (; type; type = type_around(tables, type)) {
    require(nesting.size() < deepest);
    nesting.insert(nesting.begin(), type);
  }
  require(!nesting.empty());
  return nesting;
}

std::vector<RowNumber> types_nested_in(const Tables& tables, RowNumber type) {
  std::vector<RowNumber> types;
  for (const RowNumber row : tables.rows(Table::nested_class)) {
    if (tables.number(column::enclosing_type, row) == type) types.push_back(tables.number(column::nested_type, row));
  }
  return types;
}

Row without_arguments(const Tables& tables, Row type) {
  return type.table == Table::type_spec ? generic_type_in(tables.blob(column::type_spec_signature, type.number)) : type;
}

std::string reflection_name(const Tables& tables, Row type) {
  const std::vector<Row> nesting = nesting_of(tables, without_arguments(tables, type));
  std::string name(namespace_of(tables, nesting.front()));
  if (!name.empty()) name += '.';
  for (const Row level : nesting) name.append(name_of(tables, level)) += '+';
  name.pop_back();
  return name;
}

RowNumber method_called(const Tables& tables, RowNumber type, std::string_view name) {
  for (const RowNumber method : methods_of(tables, type)) {
    if (tables.string(column::method_name, method) == name) return method;
  }
  return 0;
}

std::vector<std::string> generic_parameters_of(const Tables& tables, Row type_or_method) {
  constexpr std::size_t most = 1024;
  std::vector<std::string> names;
  for (const RowNumber row : tables.pointing_at(column::generic_param_owner, type_or_method)) {
    require(names.size() < most);
    names.emplace_back(tables.string(column::generic_param_name, row));
  }
  return names;
}

std::string_view Attribute::text() const {
  constexpr std::uint32_t null_string = 0xFF;
  ByteReader reader(arguments);
  return reader.peek() == null_string ? std::string_view() : reader.counted();
}

std::vector<Attribute> attributes_of(const Tables& tables, Row owner) {
  std::vector<Attribute> attributes;
  for (const RowNumber row : tables.pointing_at(column::attribute_owner, owner)) {
    const Row constructor = tables.target(column::attribute_constructor, row);
    const Row type = constructor.table == Table::method_def
                         ? type_declaring(tables, constructor.number)
                         : tables.target(column::member_ref_owner, constructor.number);
    const std::string_view value = tables.blob(column::attribute_value, row);
    attributes.push_back({reflection_name(tables, type), value.substr(std::min<std::size_t>(value.size(), 2))});
  }
  return attributes;
}

std::optional<StateMachine> state_machine_of(const Tables& tables, RowNumber method) {
  for (const Attribute& attribute : attributes_of(tables, {Table::method_def, method})) {
    const std::string& kind = attribute.type;
    if (!kind.starts_with("System.Runtime.CompilerServices.") || !kind.ends_with("StateMachineAttribute")) continue;
    const std::string name = innermost_name(attribute.text());
    for (const RowNumber type : types_nested_in(tables, type_declaring(tables, method).number)) {
      if (tables.string(column::type_name, type) != name) continue;
      return StateMachine{type, kind.ends_with("IteratorStateMachineAttribute")};
    }
  }
  return std::nullopt;
}

RowNumber method_starting(const Tables& tables, RowNumber state_machine) {
  const std::optional<GeneratedName> name = generated_name(tables.string(column::type_name, state_machine));
  const Row owner = type_around(tables, {Table::type_def, state_machine});
  if (!name || name->kind != GeneratedName::Kind::state_machine || !owner) return 0;
  for (const RowNumber method : methods_of(tables, owner.number)) {
    if (!name->is_for(tables.string(column::method_name, method))) continue;
    // Overloads share the name.
    const std::optional<StateMachine> started = state_machine_of(tables, method);
    if (started && started->type == state_machine) return method;
  }
  return 0;
}

}  // namespace heaplight::runners::dotnet::metadata
