#include "runners/native/test_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/text.h"
#include "runners/native/framework_choice.h"
#include "runners/native/frameworks/selection.h"
#include "runners/native/launch.h"
#include "runners/native/source/entry_point.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

std::string text_of(const TestRequest& request) { return decode_text(read_text(request.file).value_or("")); }

TestPlan plan_for(const Framework& framework, const Choice& choice, const TestProgram& program) {
  const ReportedTest& first = choice.chosen.front();
  TestPlan plan{.invocation = invocation_for(framework, program, first.name),
                .framework = &framework,
                .report = std::make_shared<const ReportFile>(),
                .line = first.line};
  plan.run = framework.command_to_run(plan.invocation, choice, plan.report->path());
  plan.notes = plan.invocation.notes;
  if (plan.run.order.count > names_in(choice.chosen).size()) {
    plan.notes.push_back({Notes::Level::warning,
                          {fmt::format("Several tests in {} are named {}, and {} can only run them all.", program.name,
                                       first.name, framework.name()),
                           "Rename one to profile it alone."}});
  }
  return plan;
}

}  // namespace

TestPlan plan_test(const TestRequest& request, RunHost& host) {
  std::optional<TestPlan> plan;
  std::optional<UserError> first_miss;
  build_until(request, host, [&](const BuiltProgram& built) {
    const std::string text = text_of(request);
    const TestProgram program = launched(built.program, request.launch);
    const Framework& framework = framework_of(program.executable, text);
    const WantedTest wanted = wanted_by(request, framework.definitions_in(text));
    const Report listed = list_tests(framework, program, request.name, host);
    const Report chosen = select(wanted, listed);
    if (chosen.empty()) {
      if (!may_be_elsewhere(wanted, listed)) throw no_such_test(wanted, listed, program.name);
      if (!first_miss) first_miss = no_such_test(wanted, listed, program.name);
      return false;
    }
    plan = plan_for(framework, {chosen, listed, request.launch.warm_up}, program);
    plan->build = built.build;
    if (wanted.definition) plan->line = wanted.definition->test.line;
    plan->notes.insert(plan->notes.begin(), built.notes.begin(), built.notes.end());
    return true;
  });
  if (!plan) throw UserError(first_miss.value());
  return *plan;
}

std::vector<ListedTest> list_file(const TestRequest& request, RunHost& host) {
  std::vector<ListedTest> tests;
  build_until(request, host, [&](const BuiltProgram& built) {
    const TestProgram program = launched(built.program, request.launch);
    const Report listed = list_tests(framework_of(program.executable, text_of(request)), program, "", host);
    for (const ReportedTest& test : tests_of(request.file, listed))
      tests.push_back({test.name, request.file, test.line});
    return !tests.empty();
  });
  std::ranges::stable_sort(tests, {}, &ListedTest::line);
  return tests;
}

TestPlan plan_program(const TestRequest& request, RunHost& host) {
  TestPlan plan;
  build_until(request, host, [&](const BuiltProgram& built) {
    // The arguments that CTest has for it are those of some test.
    Command command = built.program.invocations.front().command;
    command.arguments = {built.program.executable};
    command.arguments.insert(command.arguments.end(), request.launch.arguments.begin(), request.launch.arguments.end());
    plan = {.build = built.build, .invocation = {placed(command, request.launch)}, .notes = built.notes};
    return true;
  });
  for (const FoundTest& main : find_entry_points(tokenize(text_of(request)))) {
    if (plan.line == 0 || main.line == request.line) plan.line = main.line;
  }
  return plan;
}

}  // namespace heaplight::runners::native
