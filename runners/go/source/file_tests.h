// The tests of a Go file, as its text has them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runners/go/source/subtests.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

struct FileTests {
  /// In the order of their lines, and with `main`. Each is named as `go test` prints it, except for the method of a
  /// suite that no test of this file runs: that is "Suite.TestMethod".
  std::vector<FoundTest> tests;
  std::vector<SuiteRun> suites;
  /// These have no Output comment, so Go compiles them and never runs them.
  std::vector<std::string> idle_examples;
};

FileTests tests_in(std::string_view text);

}  // namespace heaplight::runners::go
