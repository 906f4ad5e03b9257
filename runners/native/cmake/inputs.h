// The files that a CMake target is built from. Nothing is run, and no lock is needed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/native/cmake/build_folder.h"
#include "runners/runner.h"

namespace heaplight::runners::native::cmake {

/// Choosing a build may take a configure step or a question, so `inputs_of` goes by the last choice.
void remember_choice(const TestRequest& request, const BuildFolder& build, const Executable& executable);

/// In any spelling, some twice, and some that do not exist. Empty if nothing was ever chosen for the request's file.
std::vector<std::filesystem::path> inputs_of(const TestRequest& request);

}  // namespace heaplight::runners::native::cmake
