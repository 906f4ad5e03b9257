// Finds the tests of Catch2 and doctest in source text. The two share their macros, so the text need not say which.
#pragma once

#include <string_view>
#include <vector>

#include "runners/native/frameworks/definition.h"

namespace heaplight::runners::native {

/// Only those whose name is spelled out in string literals.
std::vector<Definition> find_test_cases(std::string_view text);

}  // namespace heaplight::runners::native
