// Finds the method that a lambda, a local function or a closure was written in. Every function may throw Malformed.
#pragma once

#include <string>
#include <string_view>

#include "runners/dotnet/metadata/tables.h"

namespace heaplight::runners::dotnet::metadata {

/// The name in the metadata of the method whose variables a closure holds; empty if nothing tells.
std::string_view origin_of_closure(const Tables& tables, RowNumber closure);

/// A local function's name. A method's first lambda is "{lambda}" and its second "{lambda#2}", whatever else the type
/// has.
std::string nested_function_label(const Tables& tables, RowNumber function);

/// The innermost type around a type, or the type itself, that the user wrote.
Row written_type(const Tables& tables, Row type);

}  // namespace heaplight::runners::dotnet::metadata
