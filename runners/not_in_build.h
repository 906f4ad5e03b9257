// Why a test in the source may be no part of "all tests".
#pragma once

#include "protocol/error.h"

namespace heaplight::runners {

/// No build of the project has the file. Unlike a build that fails, that need not be a fault.
class NotInBuild : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace heaplight::runners
