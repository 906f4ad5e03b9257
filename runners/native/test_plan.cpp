#include "runners/native/test_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "runners/native/gtest/commands.h"
#include "runners/native/gtest/filter.h"
#include "runners/native/gtest/selection.h"
#include "runners/native/launch.h"
#include "runners/native/source/entry_point.h"
#include "runners/storage/text_file.h"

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
    const TestProgram program = launched(built.program, request.launch);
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

TestPlan plan_program(const TestRequest& request, RunHost& host) {
  TestPlan plan;
  build_until(request, host, [&](const BuiltProgram& built) {
    // The arguments that CTest has for it are those of some test.
    Command command = built.program.invocations.front().command;
    command.arguments = {built.program.executable};
    command.arguments.insert(command.arguments.end(), request.launch.arguments.begin(), request.launch.arguments.end());
    plan = {.build = built.build, .invocation = {placed(command, request.launch)}, .remarks = built.remarks};
    return true;
  });
  for (const FoundTest& main : find_entry_points(tokenize(read_text(request.file).value_or("")))) {
    if (plan.line == 0 || main.line == request.line) plan.line = main.line;
  }
  return plan;
}

}  // namespace heaplight::runners::native
