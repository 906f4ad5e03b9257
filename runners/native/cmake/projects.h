// Finds the CMake projects that a file may belong to, from the text of their lists. Nothing is run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace heaplight::runners::native::cmake {

struct Project {
  /// How the project stands to the one nearest the file.
  enum class Relation : std::uint8_t {
    owner,           ///< It is that project, or adds it as a subdirectory.
    possible_owner,  ///< It adds subdirectories whose names only CMake can work out.
    neighbour,       ///< It merely holds that project in its tree.
  };

  std::filesystem::path root;  ///< Without symbolic links.
  Relation relation = Relation::owner;
  /// False for a subdirectory that calls project() and yet cannot do without the project above it.
  bool stands_alone = true;
};

/// The outermost comes first. Empty if no folder above the file has a CMakeLists.txt.
std::vector<Project> projects_of(const std::filesystem::path& file);

}  // namespace heaplight::runners::native::cmake
