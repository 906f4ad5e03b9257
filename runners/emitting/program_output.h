// Where the output of a profiled program goes.
#pragma once

#include <string_view>

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::runners {

/// For the program's Child. It is empty if the program is to have the terminal.
inline OutputHandler program_output_to(RunHost& host) {
  if (host.shares_terminal()) return {};
  return [&host](std::string_view text) { host.program_output(text); };
}

}  // namespace heaplight::runners
