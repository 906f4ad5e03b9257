#include "runners/dotnet/metadata/nested_functions.h"

#include <algorithm>
#include <vector>

#include "runners/dotnet/metadata/byte_reader.h"
#include "runners/dotnet/metadata/declarations.h"
#include "runners/dotnet/metadata/generated_name.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

bool holds_functions(const std::optional<GeneratedName>& type) {
  return type && (type->kind == GeneratedName::Kind::closure || type->kind == GeneratedName::Kind::lambda_holder);
}

/// In a closure, it is the type's name that has the method's ordinal.
std::optional<GeneratedName> nested_function(const Tables& tables, RowNumber method) {
  std::optional<GeneratedName> name = generated_name(tables.string(column::method_name, method));
  if (!name || !name->is_function()) return std::nullopt;
  if (const auto closure = generated_name(name_of(tables, type_declaring(tables, method))); !name->method_ordinal) {
    name->method_ordinal = closure ? closure->method_ordinal : std::nullopt;
  }
  return name;
}

/// Those of all methods of the type that the user wrote around `type`.
std::vector<GeneratedName> nested_functions_near(const Tables& tables, Row type) {
  const RowNumber written = written_type(tables, type).number;
  std::vector<RowNumber> holders = types_nested_in(tables, written);
  std::erase_if(holders, [&](RowNumber nested) {
    return !holds_functions(generated_name(tables.string(column::type_name, nested)));
  });
  holders.push_back(written);
  std::vector<GeneratedName> functions;
  for (const RowNumber holder : holders) {
    for (const RowNumber method : methods_of(tables, holder)) {
      if (const auto function = nested_function(tables, method)) functions.push_back(*function);
      require(functions.size() <= tables.rows(Table::method_def).size());
    }
  }
  return functions;
}

}  // namespace

Row written_type(const Tables& tables, Row type) {
  std::vector<Row> nesting = nesting_of(tables, type);
  while (nesting.size() > 1 && name_of(tables, nesting.back()).starts_with('<')) nesting.pop_back();
  return nesting.back();
}

std::string_view origin_of_closure(const Tables& tables, RowNumber closure) {
  for (const RowNumber method : methods_of(tables, closure)) {
    if (const auto function = nested_function(tables, method)) return function->origin;
  }
  // It has no function if it is a struct, or if only the functions of an inner scope use it.
  const std::optional<GeneratedName> name = generated_name(tables.string(column::type_name, closure));
  if (!name || !name->method_ordinal) return {};
  for (const GeneratedName& function : nested_functions_near(tables, {Table::type_def, closure})) {
    if (function.method_ordinal == name->method_ordinal) return function.origin;
  }
  return {};
}

std::string nested_function_label(const Tables& tables, RowNumber function) {
  const std::optional<GeneratedName> name = nested_function(tables, function);
  require(name.has_value());
  if (name->kind == GeneratedName::Kind::local_function) return std::string(name->label);
  const auto earlier =
      std::ranges::count_if(nested_functions_near(tables, type_declaring(tables, function)), [&](const auto& other) {
        return other.kind == name->kind && other.origin == name->origin &&
               other.method_ordinal == name->method_ordinal && other.ordinal < name->ordinal;
      });
  return earlier == 0 ? "{lambda}" : "{lambda#" + std::to_string(earlier + 1) + '}';
}

}  // namespace heaplight::runners::dotnet::metadata
