// Lets a test match the text of a UserError.
#pragma once

#include <string>

#include "protocol/error.h"

namespace heaplight::test {

/// The cause and, on the next line, the next step.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const UserError& error) {
    return error.what() + ('\n' + error.next_step());
  }
  return "no error";
}

}  // namespace heaplight::test
