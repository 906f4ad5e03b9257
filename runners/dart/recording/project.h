// Tells the user's own code from the SDK's, the packages' and Heaplight's.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runners/dart/service/vm_service.h"

namespace heaplight::runners::dart {

struct Project {
  std::filesystem::path root;
  /// "package:app/", for an app that was built on another machine, or empty.
  std::string package;
  /// Holds Heaplight's wrapper of a test; empty if there is none.
  std::filesystem::path wrapper_folder;

  /// `uri` is as the program imports it, and `file` is where that leads, if known.
  [[nodiscard]] bool owns(std::string_view uri, const std::filesystem::path& file) const;
  [[nodiscard]] bool is_system(std::string_view uri, const std::filesystem::path& file) const;
};

/// Empty unless it is a file: URI.
std::filesystem::path file_of(std::string_view uri);

/// One for each URI, and empty where there is none.
std::vector<std::filesystem::path> files_of(const std::vector<std::string>& uris, const std::string& isolate,
                                            VmService& vm);

/// That of the isolate's root library, or else the one at `working_root`.
Project project_of(const Json& isolate, const std::filesystem::path& working_root, VmService& vm);

}  // namespace heaplight::runners::dart
