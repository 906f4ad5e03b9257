#include "runners/native/test_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runners/native/cmake/build_choice.h"
#include "runners/native/cmake/ctest.h"
#include "runners/native/gtest/commands.h"
#include "runners/native/gtest/filter.h"
#include "runners/native/gtest/selection.h"
#include "runners/native/recording/recording.h"

namespace heaplight::runners::native {
namespace {

std::vector<Remark> remarks_on(const cmake::OpenBuild& build, const cmake::Executable& used) {
  std::vector<Remark> remarks;
  if (build.why_private) remarks.push_back(*build.why_private);
  std::vector<std::string> others;
  for (const cmake::Executable& executable : build.executables) {
    if (executable.target != used.target) others.push_back(executable.target);
  }
  if (!others.empty()) {
    remarks.push_back(
        {fmt::format("The test ran in {}. Its file is also part of {}.", used.target, fmt::join(others, ", ")),
         "To profile another of them, build it and use `heaplight run`."});
  }
  return remarks;
}

TestPlan plan_for(const gtest::Report& chosen, const gtest::Report& listed, const TestProgram& program) {
  const gtest::ReportedTest& first = chosen.front();
  TestPlan plan{.invocation = gtest::invocation_for(program, first.name),
                .filter = gtest::filter_for(chosen, listed),
                .line = first.line};
  plan.remarks = plan.invocation.remarks;
  if (std::ranges::count(listed, first.name, &gtest::ReportedTest::name) > 1) {
    plan.remarks.push_back({fmt::format("Several tests in {} are named {}, and GoogleTest can only run them all.",
                                        program.name, first.name),
                            "Rename one to profile it alone.", true});
  }
  return plan;
}

/// Flags do not tell all: a step after the link, or a compiler's wrapper, may strip the executable.
void build_with_debug_information(cmake::OpenBuild& build, const TestRequest& request, RunHost& host) {
  build.folder.build(build.executables.front());
  if (build.why_private || has_debug_information(build.executables.front().file)) return;
  build = cmake::replace_with_private(std::move(build), request, host);
  build.folder.build(build.executables.front());
}

}  // namespace

TestPlan plan_test(const TestRequest& request, RunHost& host) {
  cmake::OpenBuild build = cmake::choose_build(request, host);
  build_with_debug_information(build, request, host);
  const gtest::WantedTest wanted = gtest::wanted_by(request);

  gtest::Report first_listed;
  for (const cmake::Executable& executable : build.executables) {
    const bool is_first = &executable == &build.executables.front();
    if (!is_first) build.folder.build(executable);
    host.progress("Looking for " + request.name);
    const TestProgram program{executable.target, executable.file,
                              cmake::invocations_of(executable, build.folder, host)};
    const gtest::Report listed = gtest::list_tests(program, gtest::invocation_for(program, request.name), host);

    if (const gtest::Report chosen = gtest::select(wanted, listed); !chosen.empty()) {
      TestPlan plan = plan_for(chosen, listed, program);
      plan.build = {build.folder.project(), build.folder.path(), executable.configuration,
                    build.origin.preset,    executable.target,   build.why_private.has_value()};
      if (wanted.definition) plan.line = wanted.definition->test.line;
      const std::vector<Remark> remarks = remarks_on(build, executable);
      plan.remarks.insert(plan.remarks.begin(), remarks.begin(), remarks.end());
      return plan;
    }
    if (!gtest::may_be_elsewhere(wanted, listed)) throw gtest::no_such_test(wanted, listed, program.name);
    if (is_first) first_listed = listed;
  }
  throw gtest::no_such_test(wanted, first_listed, build.executables.front().target);
}

}  // namespace heaplight::runners::native
