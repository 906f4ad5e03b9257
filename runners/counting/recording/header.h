// The first record of a run.
#pragma once

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners {

/// Adds the command and the time.
void emit_header(records::Header header, const Command& command, RunHost& host);

}  // namespace heaplight::runners
