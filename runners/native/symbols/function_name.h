// From a linker symbol to the names that people read.
#pragma once

#include <string>
#include <string_view>

namespace heaplight::runners::native {

struct FunctionName {
  std::string qualified;  ///< "shop::Cart<int>::add"
  std::string full;       ///< "void shop::Cart<int>::add<long>(long) const"

  bool operator==(const FunctionName&) const = default;
};

/// A function that the optimizer split or specialized (`.cold`, `.isra.0`) gets the original's name.
FunctionName name_of_symbol(std::string_view symbol);

}  // namespace heaplight::runners::native
