// What an assembly declares, and how its types, methods and attributes belong together. Every function may throw
// Malformed. A type that is a Row may be defined here or referred to.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/dotnet/metadata/tables.h"

namespace heaplight::runners::dotnet::metadata {

std::string_view name_of(const Tables& tables, Row type_or_method);
std::string_view namespace_of(const Tables& tables, Row type);

/// The types that it is nested in, from the outermost, and then itself.
std::vector<Row> nesting_of(const Tables& tables, Row type);
std::vector<RowNumber> types_nested_in(const Tables& tables, RowNumber type);
/// For an instance of a generic type, that type.
Row without_arguments(const Tables& tables, Row type);
/// "Shop.Outer+Inner`1".
std::string reflection_name(const Tables& tables, Row type);

inline RowNumbers methods_of(const Tables& tables, RowNumber type) { return tables.list(column::type_methods, type); }
inline Row type_declaring(const Tables& tables, RowNumber method) {
  return {Table::type_def, tables.list_owner(column::type_methods, method)};
}
/// 0 if there is none.
RowNumber method_called(const Tables& tables, RowNumber type, std::string_view name);

/// A nested type repeats those of the types around it.
std::vector<std::string> generic_parameters_of(const Tables& tables, Row type_or_method);

struct Attribute {
  std::string type;            ///< As reflection spells it.
  std::string_view arguments;  ///< Encoded.

  /// Its first argument, which must be a string or a type.
  [[nodiscard]] std::string_view text() const;
};

std::vector<Attribute> attributes_of(const Tables& tables, Row owner);

struct StateMachine {
  RowNumber type = 0;
  bool is_iterator = false;
};

/// What the compiler moved the body of an async method or an iterator to.
std::optional<StateMachine> state_machine_of(const Tables& tables, RowNumber method);
/// The other way round. 0 if there is none.
RowNumber method_starting(const Tables& tables, RowNumber state_machine);

}  // namespace heaplight::runners::dotnet::metadata
