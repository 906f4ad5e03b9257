// Finds the tests and the entry point of a Dart file in its text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners::dart {

struct FileTests {
  /// Those whose whole name the text spells, by line. In any other file than a suite, its `main`.
  std::vector<FoundTest> tests;
  bool is_suite = false;  ///< It has a `main` that declares tests.
  /// "@Skip" or "@TestOn", if that keeps `dart test` from running the file here.
  std::string passed_over_for;
};

FileTests tests_in(std::string_view text);

}  // namespace heaplight::runners::dart
