// Everything between "profile this test" and the launch. This is where a build system meets a framework.
#pragma once

#include <memory>
#include <vector>

#include "runners/native/frameworks/framework.h"
#include "runners/native/test_build.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

struct TestPlan {
  BuildUsed build;
  Invocation invocation;
  /// These three are for a test only.
  const Framework* framework = nullptr;
  TestCommand run;
  std::shared_ptr<const ReportFile> report;
  int line = 0;  ///< 0 when unknown.
  std::vector<Note> notes;
};

/// Builds the test's executable and confirms that the test is in it.
TestPlan plan_test(const TestRequest& request, RunHost& host);

/// As Runner::list_tests.
std::vector<ListedTest> list_file(const TestRequest& request, RunHost& host);

/// Builds the executable whose `main` is in the request's file.
TestPlan plan_program(const TestRequest& request, RunHost& host);

}  // namespace heaplight::runners::native
