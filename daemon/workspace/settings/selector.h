// Which tests or programs an entry of heaplight.toml is for.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "daemon/workspace/settings/setting.h"

namespace heaplight::workspace {

/// Two patterns, of which an empty one fits everything. Files are as `project_path` gives them.
struct Selector {
  std::string name;
  std::string file;

  /// From the entry's `name` and `file`.
  static Selector read(const Setting& entry);

  [[nodiscard]] bool fits(const std::string& test_name, const std::filesystem::path& test_file) const;
  [[nodiscard]] bool fits_file(const std::filesystem::path& test_file) const;
  [[nodiscard]] bool is_one_name() const;
  /// The test's own name is closer than a name pattern, and that is closer than none. A file breaks a tie.
  [[nodiscard]] int closeness(const std::string& test_name) const;
};

/// The entries that fit a test, in the order in which they override each other: the closest and latest is last.
template <class Entry>
std::vector<const Entry*> entries_for(const std::vector<Entry>& entries, const std::string& name,
                                      const std::filesystem::path& file) {
  std::vector<const Entry*> fitting;
  for (const Entry& entry : entries) {
    if (entry.selector.fits(name, file)) fitting.push_back(&entry);
  }
  std::ranges::stable_sort(fitting, {}, [&](const Entry* entry) { return entry->selector.closeness(name); });
  return fitting;
}

/// Absolute, without links in its folders. A file's own link is kept, since it is by that name that a project lists it.
std::filesystem::path project_path(const std::filesystem::path& path);

}  // namespace heaplight::workspace
