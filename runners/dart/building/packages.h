// What `dart pub get` has written down about a project.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace heaplight::runners::dart {

struct Packages {
  std::filesystem::path folder;                        ///< That of the nearest pubspec.yaml; empty if there is none.
  std::filesystem::path config;                        ///< The package_config.json; empty if there is none.
  std::map<std::string, std::filesystem::path> roots;  ///< The folder of each package, by name.
};

/// As the compiler finds them for a file in `folder`, unless `config` names them. Throws UserError if it is damaged.
Packages packages_for(const std::filesystem::path& folder, const std::filesystem::path& config = {});

/// The name in its pubspec.yaml, or an empty one.
std::string package_name(const std::filesystem::path& folder);

/// The sentence that tells the user to fetch them.
std::string pub_get_step(const Packages& packages);

}  // namespace heaplight::runners::dart
