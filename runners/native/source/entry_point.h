// Finds the definition of `main` in source text.
#pragma once

#include <span>
#include <vector>

#include "runners/native/source/lexer.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

/// More than one if the branches of an #if each have their own.
std::vector<FoundTest> find_entry_points(std::span<const Token> tokens);

}  // namespace heaplight::runners::native
