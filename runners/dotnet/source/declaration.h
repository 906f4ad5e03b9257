// Reads one declaration of a C# file, a namespace or a type, without looking into its body.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runners/dotnet/source/tokens.h"

namespace heaplight::runners::dotnet::source {

struct Declaration {
  enum class Kind : std::uint8_t {
    directive,  ///< `using`, `extern alias`, or an attribute of the assembly.
    alias,      ///< `using Name = Target;`
    name_space,
    type,
    method,  ///< Or, in a file, a statement that looks like one.
    other,   ///< A field, a property, a statement, or text that makes no sense.
  };

  Kind kind = Kind::other;
  /// A namespace's has dots, and a generic type's ends as in "Cart`1".
  std::string name;
  /// The last part of each one's name: "Fact" for `[Xunit.Fact]`. For an alias, of its target.
  std::vector<std::string_view> attributes;
  bool is_static = false;
  bool is_generic = false;
  bool has_access = false;

  // Indexes of tokens.
  std::size_t name_at = 0;
  std::size_t parameters_at = 0;
  std::size_t body_at = 0;  ///< 0 unless it has a body in braces.
  std::size_t next = 0;     ///< Always beyond its start.
};

/// Reads from the token `begin`, and stops before `end`.
Declaration declaration_at(const Tokens& tokens, std::size_t begin, std::size_t end);

}  // namespace heaplight::runners::dotnet::source
