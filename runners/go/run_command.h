// Understands the commands that `heaplight run` may be given for Go code.
#pragma once

#include <string>
#include <vector>

#include "runners/go/building/target.h"

namespace heaplight::runners::go {

struct RunCommand {
  RunBuild build;
  std::vector<std::string> arguments;  ///< The program's.
};

/// Whether it starts `go`, or an executable that Go has built.
bool is_go_command(const std::vector<std::string>& command);

/// Takes `go run` apart. For any other command, throws a UserError that says what to run instead.
RunCommand parse_run_command(const std::vector<std::string>& command);

}  // namespace heaplight::runners::go
