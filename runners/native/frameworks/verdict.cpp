#include "runners/native/frameworks/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace heaplight::runners::native {
namespace {

Verdict not_run() {
  return failure("The program did not run the test.",
                 "Check whether its main, or a wrapper script, sets the framework's filter.");
}

Verdict judge_report(const ExitStatus& status, const Report& report) {
  const auto has = [&](ReportedTest::Result result) {
    return std::ranges::count(report, result, &ReportedTest::result) > 0;
  };
  if (report.empty()) return not_run();
  if (has(ReportedTest::Result::failed)) return {RunResult::failed};
  if (!status.succeeded()) {
    return failure(fmt::format("The test did not fail, but the program exited with status {}.", status.code),
                   "See its output for the reason.");
  }
  return {has(ReportedTest::Result::passed) ? RunResult::passed : RunResult::skipped};
}

/// Of a program that got through its tests.
Verdict judge_results(const Recorded& recorded, const std::optional<Report>& report) {
  const ExitStatus& status = recorded.status;
  if (report) return judge_report(status, *report);
  // Some frameworks write no report, and a main of the user's own may have turned it off.
  if (!status.succeeded()) return {RunResult::failed};
  return recorded.tests_begun == 0 ? not_run() : Verdict{RunResult::passed};
}

}  // namespace

Recorded with_wrapped_signal(Recorded recorded) {
  constexpr int signal_base = 128;
  const int signal = recorded.status.code - signal_base;
  if (!recorded.was_cut_short() && signal > 0 && signal < NSIG) recorded.status = {.signal = signal};
  return recorded;
}

Verdict judge(const Recorded& recorded, const std::optional<Report>& report, const agent::TestOrder& order) {
  if (recorded.was_cut_short()) return {recorded.result()};
  // The warning that the run has already says why.
  if (order.warms_up != 0 && recorded.tests_begun == 0 && !report) return {RunResult::failed};
  if (recorded.tests_ended < recorded.tests_begun) {
    return exit_during_test(recorded, "a call to exit in the code under test");
  }
  if (order.count != 0 && std::cmp_greater(recorded.tests_begun, order.count)) {
    return failure(fmt::format("The program ran {} tests instead of {}, and the profile holds them all.",
                               recorded.tests_begun, order.count),
                   "Make its main, and any wrapper script, pass their arguments on to the framework.");
  }
  Verdict verdict = judge_results(recorded, report);
  if (order.warms_up != 0 && verdict.result == RunResult::failed && recorded.tests_begun != 0) {
    verdict.warning = {"The test failed in its warm-up, in the recorded run after it, or in both.",
                       "See its output. A test that cannot run twice in one process must do without a warm-up."};
  }
  return verdict;
}

}  // namespace heaplight::runners::native
