// What an instruction is, in the terms of the source.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  /// A copy or move that the compiler wrote. Its line is its class's, and the one to change is its caller's.
  bool is_implicit_copy = false;
};

struct SourceFrame {
  /// Owned by the Binary that it came from.
  const SourceFunction* function = nullptr;
  SourcePosition position;
};

struct SourceType {
  std::string name;        ///< Of an array, its element's.
  std::uint64_t size = 0;  ///< Likewise. 0 if unknown.
  bool is_array = false;
  std::string first_argument;  ///< Of a class template.
};

/// A type's name as a source spells it: {"shop", "Box"} for `shop::Box<int>`.
struct WrittenName {
  std::vector<std::string> parts;
  bool has_arguments = false;
};

/// What a call goes to. Empty for a call through a pointer, or with no debug information.
struct CallTarget {
  const SourceFunction* function = nullptr;
  std::string_view symbol;
  std::optional<std::uint64_t> entry;  ///< If the caller's unit has the function's code.
};

struct CallSite {
  std::uint64_t address = 0;  ///< Within the instruction.
  CallTarget target;
};

}  // namespace heaplight::runners::native
