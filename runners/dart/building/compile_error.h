// Tells the user why the compiler failed.
#pragma once

#include <string>
#include <string_view>

#include "protocol/error.h"
#include "runners/dart/building/target.h"

namespace heaplight::runners::dart {

/// The compiler names a file by a URI relative to the target's home, which no editor or terminal can follow.
std::string with_absolute_paths(std::string_view output, const Target& target);

/// `output` has absolute paths. `agent_folder` is where Heaplight's own files are.
UserError compile_error(std::string_view output, const Target& target, const std::filesystem::path& agent_folder);

/// Throws UserError unless the target's packages have what the agent runs a test with.
void require_test_package(const Target& target);

}  // namespace heaplight::runners::dart
