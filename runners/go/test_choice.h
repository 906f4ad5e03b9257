// From the name that the user gave to the flags that make Go run that test alone.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "protocol/error.h"
#include "runners/go/package.h"
#include "runners/go/source/test_names.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

struct ChosenTest {
  std::string name;  ///< As `go test` prints it.
  TestKind kind = TestKind::test;
  bool warms_up = false;               ///< Go never repeats an example, and older versions no seed.
  std::vector<std::string> arguments;  ///< For the test executable, with the user's.
  std::set<std::string> known_names;   ///< Those that the text of the package spells out.
};

/// Throws UserError if the package has no such top-level test. Only a run can tell whether a subtest exists.
ChosenTest choose_test(const TestRequest& request, const BuildSetup& setup);

UserError no_such_test(const TestRequest& request, const std::string& name, const std::set<std::string>& known_names);

}  // namespace heaplight::runners::go
