// Builds the executables that a source file is part of, with whichever build system the project has.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runners/native/test_program.h"
#include "runners/runner.h"
#include "runners/storage/folder_lock.h"

namespace heaplight::runners::native {

struct BuildUsed {
  std::filesystem::path project;
  std::filesystem::path folder;
  std::string configuration;
  std::string preset;
  std::string target;
  bool is_private = false;
  /// Keeps other builds out while any copy lives. Release it once the program has started, and not before: the next
  /// build may remove the executable, or make another with other flags.
  std::shared_ptr<FolderLock> lock;
};

struct BuiltProgram {
  BuildUsed build;
  TestProgram program;
  std::vector<Note> notes;
};

/// Builds one executable after another, the likeliest first, until `take` returns true or none is left. There is at
/// least one. Nobody else builds in the folder meanwhile. Of the request's launch, only what concerns the build
/// applies.
void build_until(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take);

/// As Runner::inputs_of.
std::vector<std::filesystem::path> build_inputs(const TestRequest& request, RunHost& host);

}  // namespace heaplight::runners::native
