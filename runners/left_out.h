// Why a test in the source may be no part of "all tests".
#pragma once

#include <string_view>

#include "protocol/error.h"

namespace heaplight::runners {

/// No build of the project has the file. Unlike a build that fails, that need not be a fault.
class NotInBuild : public UserError {
 public:
  using UserError::UserError;
};

/// Whether its name tells its framework not to run it unasked.
inline bool is_disabled(std::string_view test_name) {
  constexpr std::string_view mark = "DISABLED_";
  const std::size_t at = test_name.find(mark);
  return at == 0 || (at != std::string_view::npos && (test_name[at - 1] == '.' || test_name[at - 1] == '/'));
}

}  // namespace heaplight::runners
