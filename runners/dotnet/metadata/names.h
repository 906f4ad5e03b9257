// Names types and methods as the user wrote them. What the compiler added is in braces, after the method that it is
// for: "Shop.Cart.Add.{closure}". No name has an ordinal that an edit to another method would change. Every function
// may throw Malformed.
#pragma once

#include <string>

#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/metadata/signature.h"
#include "runners/dotnet/metadata/tables.h"

namespace heaplight::runners::dotnet::metadata {

/// Without arguments, a generic type has the names of its parameters.
std::string type_name(const Tables& tables, Row type, TypeArguments arguments);

MethodName method_name(const Tables& tables, RowNumber method);

}  // namespace heaplight::runners::dotnet::metadata
