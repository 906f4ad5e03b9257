// A test as it stands in source text.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "runners/native/source/lexer.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

struct Definition {
  FoundTest test;
  std::string macro;  ///< Such as "TEST_P".
  /// What the names of a template's instances start with, unless the framework's listing ties them to this name.
  std::string instance_prefix;
};

using Tokens = std::span<const Token>;

/// Of the test that `test` starts with, whose macro and arguments are `head_size` tokens. A body that is still open
/// ends where the next test starts.
int last_line(Tokens test, std::size_t head_size, bool (*starts_test)(Tokens));

}  // namespace heaplight::runners::native
