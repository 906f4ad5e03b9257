// Tells which sources include a given file, by reading them: a project that was never built has no other record.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace heaplight::runners::native {

class IncludeGraph {
 public:
  explicit IncludeGraph(std::filesystem::path wanted) : wanted_(std::move(wanted)) {}

  /// Whether any of `sources` includes the wanted file, directly or not. `folders` are the -I options.
  bool reaches(const std::vector<std::filesystem::path>& sources, const std::vector<std::filesystem::path>& folders);

 private:
  const std::vector<std::string>& includes_of(const std::filesystem::path& file);

  std::filesystem::path wanted_;
  std::map<std::string, std::vector<std::string>> includes_;
};

}  // namespace heaplight::runners::native
