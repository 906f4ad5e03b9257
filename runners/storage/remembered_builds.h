// The builds that the user has chosen for a project, kept outside its tree.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners {

/// There may be several, since not every build of a project has every test.
class RememberedBuilds {
 public:
  explicit RememberedBuilds(const std::filesystem::path& project);

  /// The latest choice comes first.
  [[nodiscard]] std::vector<std::string> labels() const;
  /// A choice that cannot be kept still holds for this run, so the host only gets a line about it.
  void add(const std::string& label, RunHost& host) const;
  void clear() const;

 private:
  std::filesystem::path file_;
};

}  // namespace heaplight::runners
