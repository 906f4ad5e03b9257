// Everything between "profile this test" and the launch. This is where a build system meets a framework.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/native/test_build.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

struct TestPlan {
  BuildUsed build;
  Invocation invocation;
  std::string filter;  ///< For GoogleTest.
  int line = 0;        ///< 0 when unknown.
  std::vector<Remark> remarks;
};

/// Builds the test's executable and confirms that the test is in it. The build folder is free again afterwards.
TestPlan plan_test(const TestRequest& request, RunHost& host);

/// Builds the executable whose `main` is in the request's file.
TestPlan plan_program(const TestRequest& request, RunHost& host);

}  // namespace heaplight::runners::native
