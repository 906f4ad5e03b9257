// What a runner tells its host around the launch of a test or program.
#pragma once

#include <string_view>

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::runners {

// Call one of these after the build. They throw Cancelled if the host has stopped the run meanwhile.
void announce_test(RunHost& host);
void announce_program(RunHost& host);

/// For the program's Child. It is empty if the program is to have the terminal.
OutputHandler program_output_to(RunHost& host);

/// For a runtime that is always built by its own `tool`, such as "go". Call it after the header.
void warn_of_custom_build(const Launch& launch, std::string_view tool, RunHost& host);

}  // namespace heaplight::runners
