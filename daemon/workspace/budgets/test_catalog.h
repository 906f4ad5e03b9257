// The tests of source files: first as their text has them, and then, where it is worth a build, as their framework
// does.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/workspace/budgets/batch.h"

namespace heaplight::workspace {

struct CatalogTest {
  std::string name;
  std::int64_t line = 0;
  std::int64_t end_line = 0;
  /// A disabled test, an entry point, or what the build leaves out: it runs only if its very name is given.
  bool is_on_request = false;
  /// For one value of a parameterized test, the test that runs all values.
  std::string whole;
};

struct CatalogFile {
  std::vector<CatalogTest> tests;
  bool has_tests_in_text = false;
  bool has_entry_point = false;
  bool is_listed = false;
  bool is_in_no_build = false;  ///< It is in no target, or its executable has none of its tests.
  std::optional<messages::Note> listing_error;
};

class TestCatalog {
 public:
  explicit TestCatalog(Batch& batch) : batch_(batch) {}

  /// All that is known so far. A file that cannot be read has no tests.
  const CatalogFile& read(const std::filesystem::path& file);
  /// Builds, the first time.
  const CatalogFile& list(const std::filesystem::path& file);

  /// Whether its text has tests, or its name suggests that macros hide some.
  bool may_hold_tests(const std::filesystem::path& file);

 private:
  Batch& batch_;
  std::map<std::filesystem::path, CatalogFile> files_;
};

}  // namespace heaplight::workspace
