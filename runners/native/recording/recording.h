// Runs a native program under the agent and emits its records, from the header to the last counter.
#pragma once

#include <cstdint>

#include "runners/emitting/outcome.h"
#include "runners/native/agent/messages.h"
#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::native {

enum class Scope : std::uint8_t {
  program,  ///< Everything, in every process.
  test,     ///< Only what tests allocate.
};

struct Recorded : Ending {
  int tests_begun = 0;
  int tests_ended = 0;
};

/// Samples as `header` says, and adds to it what the run knows, its command and its start time. The caller emits the
/// outcome. Throws UserError, before any record, for a program that the agent cannot enter.
Recorded record(const Command& command, Scope scope, records::Header header, RunHost& host,
                const agent::TestOrder& order = {});

}  // namespace heaplight::runners::native
