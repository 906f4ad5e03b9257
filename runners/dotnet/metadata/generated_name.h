// Takes apart the names that the C# compiler makes up, which have the form "<Origin>k__Suffix".
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heaplight::runners::dotnet::metadata {

struct GeneratedName {
  enum class Kind : std::uint8_t {
    lambda,          ///< "<Add>b__3_0", or "<Add>b__0" in a closure.
    local_function,  ///< "<Add>g__Check|3_0"
    closure,         ///< "<>c__DisplayClass3_0"
    lambda_holder,   ///< "<>c", for the lambdas that capture nothing.
    state_machine,   ///< "<Add>d__3"
    anonymous_type,  ///< "<>f__AnonymousType0"
    file_type,       ///< "<Orders>F1A2…__Parser"
    other,
  };

  Kind kind = Kind::other;
  std::string_view origin;  ///< The method that it comes from. It may itself be generated.
  std::string_view label;   ///< The name that the user gave it, or else a word for it. It has no ordinals.
  /// Tells the overloads of the origin apart. It changes when a member is added to the type.
  std::optional<std::uint32_t> method_ordinal;
  /// Among the lambdas and local functions of the origin.
  std::uint32_t ordinal = 0;

  [[nodiscard]] bool is_function() const { return kind == Kind::lambda || kind == Kind::local_function; }
  [[nodiscard]] bool is_for(std::string_view method) const;
};

/// Nothing for a name that the user wrote.
std::optional<GeneratedName> generated_name(std::string_view name);

}  // namespace heaplight::runners::dotnet::metadata
