// Finds GoogleTest's tests in source text.
#pragma once

#include <string_view>
#include <vector>

#include "runners/native/frameworks/definition.h"

namespace heaplight::runners::native::gtest {

/// They are named `Suite.Name`.
std::vector<Definition> find_definitions(std::string_view text);

}  // namespace heaplight::runners::native::gtest
