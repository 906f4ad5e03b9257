// Catch2 and doctest name a test's function by a counter, as in `DOCTEST_ANON_FUNC_14`. That tells a reader nothing,
// and changes whenever a test or section is added above it, so that two runs would no longer match.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runners/native/frameworks/definition.h"

namespace heaplight::runners::native {

class TestCaseNames {
 public:
  /// `function` is defined at that place; `file` is empty if it is not the user's. Within `TEST_CASE("push, pop")`
  /// the numbered part becomes `TEST_CASE_push_pop`, and in a library's template plain `TEST_CASE`.
  std::string readable(std::string function, const std::string& file, int line);

 private:
  std::map<std::string, std::vector<Definition>> definitions_;
};

}  // namespace heaplight::runners::native
