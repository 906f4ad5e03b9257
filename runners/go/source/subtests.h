// Follows the body of a test to the subtests, seeds and suites that it runs.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runners/go/source/values.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

/// A call such as `suite.Run(t, new(Orders))`.
struct SuiteRun {
  std::string test;
  std::set<std::string> words;  ///< Of the expression that makes the suite.

  [[nodiscard]] bool runs(const std::string& type) const;
};

struct TestBody {
  /// At most one for each call or table entry: the first, of one in a loop.
  std::vector<FoundTest> subtests;
  std::vector<SuiteRun> suites;
};

/// `handle` is the name by which the body knows the test: its parameter, or the receiver of a suite's method.
TestBody read_body(const Tokens& tokens, Variables& variables, TokenRange body, std::string_view handle,
                   const std::string& test);

}  // namespace heaplight::runners::go
