// The source files that a binary names, and where they are on this machine.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "runners/native/symbols/elf_file.h"

namespace heaplight::runners::native {

/// Those in the debug information of the executable, and of the libraries that it finds by its own run path.
std::set<std::string> source_files_of(const std::filesystem::path& executable);

/// `file`, as debug information has it, under the path by which the user knows it. Builds that map their paths
/// (-ffile-prefix-map) record them relative to the project, and Bazel relative to a folder of links to it.
std::string locate_source(const std::string& file, const std::filesystem::path& project_root);

}  // namespace heaplight::runners::native
