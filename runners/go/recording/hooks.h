// Writes calls of the agent into the text of a Go file, on the lines that are there. The text need not compile.
#pragma once

#include <string>
#include <string_view>

namespace heaplight::runners::go {

/// Tells the agent when each test, benchmark, example and fuzz target runs, and when a benchmark's timer does.
std::string with_test_hooks(std::string_view text);

/// Tells the agent when `main` returns or panics.
std::string with_main_hook(std::string_view text);

/// For the file of package os that defines Exit, in a Go whose runtime has no hook for an exit.
std::string with_exit_hook(std::string_view text);

}  // namespace heaplight::runners::go
