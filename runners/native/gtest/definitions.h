// Finds GoogleTest's tests in source text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners::native::gtest {

struct Definition {
  FoundTest test;     ///< Named `Suite.Name`.
  std::string macro;  ///< Such as "TEST_P".
};

std::vector<Definition> find_definitions(std::string_view text);

}  // namespace heaplight::runners::native::gtest
