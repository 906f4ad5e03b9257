#include "runners/native/test_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "runners/native/gtest/commands.h"
#include "runners/native/gtest/filter.h"
#include "runners/native/gtest/selection.h"

namespace heaplight::runners::native {
namespace {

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

}  // namespace

TestPlan plan_test(const TestRequest& request, RunHost& host) {
  std::optional<TestPlan> plan;
  std::optional<UserError> first_miss;
  build_until(request, host, [&](const BuiltProgram& built) {
    const gtest::WantedTest wanted = gtest::wanted_by(request);
    const TestProgram& program = built.program;
    const gtest::Report listed = gtest::list_tests(program, gtest::invocation_for(program, request.name), host);
    const gtest::Report chosen = gtest::select(wanted, listed);
    if (chosen.empty()) {
      if (!gtest::may_be_elsewhere(wanted, listed)) throw gtest::no_such_test(wanted, listed, program.name);
      if (!first_miss) first_miss = gtest::no_such_test(wanted, listed, program.name);
      return false;
    }
    plan = plan_for(chosen, listed, program);
    plan->build = built.build;
    if (wanted.definition) plan->line = wanted.definition->test.line;
    plan->remarks.insert(plan->remarks.begin(), built.remarks.begin(), built.remarks.end());
    return true;
  });
  if (!plan) throw UserError(first_miss.value());
  return *plan;
}

}  // namespace heaplight::runners::native
