// Reads the signatures of ECMA-335 II.23.2. Every function may throw Malformed.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runners/dotnet/metadata/tables.h"

namespace heaplight::runners::dotnet::metadata {

using TypeArguments = std::span<const std::string>;

/// What the types that a signature mentions are called.
struct SignatureScope {
  std::function<std::string(Row type, TypeArguments arguments)> type_name;
  TypeArguments of_type;
  TypeArguments of_method;
};

/// The types as C# spells them, with "ref " before one that is passed by reference.
struct MethodSignature {
  std::string result;
  std::vector<std::string> parameters;
};

MethodSignature method_signature(std::string_view signature, const SignatureScope& scope);
std::size_t parameter_count(std::string_view signature);
/// The type that marks the method's result, as one marks an `init` accessor; no row if there is none.
Row result_modifier(std::string_view signature);

/// `List<T>`, given the signature of `List<int>`.
Row generic_type_in(std::string_view signature);

}  // namespace heaplight::runners::dotnet::metadata
