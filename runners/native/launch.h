// Adds the user's settings and flags to the way in which a project runs a program.
#pragma once

#include "runners/native/test_program.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

/// Sets the launch's environment and folder, but not its arguments.
Command placed(Command command, const Launch& launch);

/// Each of the program's invocations gets the launch's arguments, environment and folder.
TestProgram launched(TestProgram program, const Launch& launch);

}  // namespace heaplight::runners::native
