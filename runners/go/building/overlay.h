// Hands the instrumentation to Go as an overlay, so that the user's own files are never written to.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/go/building/target.h"

namespace heaplight::runners::go {

/// Writes the overlay into `folder`, and returns the flags and operands that build the target with it. They keep what
/// the user's own -overlay and -ldflags say.
std::vector<std::string> instrumented_arguments(const Target& target, const std::filesystem::path& folder);

}  // namespace heaplight::runners::go
