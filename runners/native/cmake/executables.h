// Maps a source file to the executables that are built from it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/native/cmake/code_model.h"
#include "runners/native/cmake/flags.h"

namespace heaplight::runners::native::cmake {

struct Executable {
  std::string target;
  std::string configuration;
  std::filesystem::path file;
  std::filesystem::path binary_folder;
  Fitness fitness;
};

/// Those of the one configuration that suits a profile best, the most promising first.
std::vector<Executable> executables_of(const std::filesystem::path& file, const CodeModel& model);

}  // namespace heaplight::runners::native::cmake
