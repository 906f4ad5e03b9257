// What an instruction is, in the terms of the source.
#pragma once

#include <cstdint>
#include <string>

#include "runners/native/symbols/function_name.h"

namespace heaplight::runners::native {

struct SourcePosition {
  std::string file;  ///< Empty when unknown.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct SourceFunction {
  FunctionName name;
  SourcePosition definition;
};

struct SourceFrame {
  /// Owned by the Binary that it came from.
  const SourceFunction* function = nullptr;
  SourcePosition position;
};

}  // namespace heaplight::runners::native
