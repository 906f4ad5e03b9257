// Holds TOML to its limits before it is parsed: toml++ bounds the nesting of values, but recurses once for each part
// of a dotted key.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heaplight::workspace {

struct TomlExcess {
  int line = 0;
  std::string fault;  ///< A whole sentence.
};

/// The first place where the text is over a limit. It need not be valid.
std::optional<TomlExcess> find_excess(std::string_view toml);

}  // namespace heaplight::workspace
