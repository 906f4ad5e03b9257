// Builds instrumented executables in the user's cache folder. Any number of runs may do so at once.
#pragma once

#include <filesystem>

#include "runners/go/building/target.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::go {

/// As long as this lives, no other build replaces or removes the file.
struct Executable {
  std::filesystem::path file;
  std::filesystem::path build_folder;
  Descriptor lease;
};

/// Go compiles and links only what has changed. Throws UserError with the first error.
Executable build(const Target& target, RunHost& host);

}  // namespace heaplight::runners::go
