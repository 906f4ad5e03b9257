// Compiles a target in the user's cache, unless nothing has changed. The VM then starts with no compiler in its heap.
#pragma once

#include <filesystem>
#include <vector>

#include "runners/dart/building/target.h"
#include "runners/process/child.h"

namespace heaplight::runners::dart {

struct Kernel {
  std::filesystem::path file;     ///< For the VM: the kernel, or the script if that would run differently as one.
  std::filesystem::path folder;   ///< In the cache; empty if the user compiled it.
  std::filesystem::path project;  ///< The folder that holds the user's own code.
};

/// Throws UserError if it does not compile.
Kernel compile(const Target& target, RunHost& host);

/// As Runner::inputs_of.
std::vector<std::filesystem::path> inputs_of(const Target& target);

/// Starts the VM on it, in `folder` unless the launch names another. The caller adds the program's arguments.
Command vm_command(const Target& target, const Kernel& kernel, const std::filesystem::path& folder,
                   const Launch& launch);

}  // namespace heaplight::runners::dart
