// What the parts of the Go runner know about the code that they profile.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace heaplight::runners::go {

struct Toolchain {
  std::filesystem::path go;
  std::filesystem::path root;  ///< GOROOT
  int minor_version = 0;       ///< 22 for Go 1.22.3.
};

/// As `go list` tells it, under the build's tags. All paths are absolute.
struct Package {
  std::string import_path;
  std::string name;
  std::filesystem::path folder;
  std::filesystem::path module_folder;  ///< Empty outside a module.
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> test_files;
  std::vector<std::filesystem::path> external_test_files;
};

/// How the user's code is compiled, before anything that Heaplight adds.
struct BuildSetup {
  Toolchain toolchain;
  Package package;
  std::filesystem::path folder;    ///< Where `go` runs.
  std::vector<std::string> flags;  ///< Tags too.
  std::map<std::string, std::optional<std::string>> environment;
};

}  // namespace heaplight::runners::go
