// How C# writes what the metadata has another name for. It only works on text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heaplight::runners::dotnet::metadata {

/// With commas between.
std::string listed(std::span<const std::string> items);
/// "<int, string>", or nothing.
std::string in_angles(std::span<const std::string> arguments);

/// "int" for "System.Int32"; any other name as it is.
std::string_view keyword_or(std::string_view type);
/// "int?" and "(int, string)", for the types of the namespace System that have such a form.
std::optional<std::string> shorthand(std::string_view type, std::span<const std::string> arguments);

/// "operator+" for "op_Addition", and "implicit operator" for "op_Implicit".
std::optional<std::string> operator_name(std::string_view method);
/// "IEquatable<int>" for the "System.IEquatable<System.Int32>" that starts the name of an explicit implementation.
std::string interface_name(std::string_view qualifier);

}  // namespace heaplight::runners::dotnet::metadata
