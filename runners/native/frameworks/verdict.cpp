#include "runners/native/frameworks/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace heaplight::runners::native {
namespace {

using Result = Verdict::Result;

Verdict failure(const ExitStatus& status, std::string cause, std::string next_step) {
  return {Result::failed, status, Remark{std::move(cause), std::move(next_step), true}};
}

Verdict not_run(const ExitStatus& status) {
  return failure(status, "The program did not run the test.",
                 "Check whether its main, or a wrapper script, sets the framework's filter.");
}

Verdict judge_report(const ExitStatus& status, const Report& report) {
  const auto has = [&](ReportedTest::Result result) {
    return std::ranges::count(report, result, &ReportedTest::result) > 0;
  };
  if (report.empty()) return not_run(status);
  if (has(ReportedTest::Result::failed)) return {Result::failed, status};
  if (!status.succeeded()) {
    return failure(status, fmt::format("The test did not fail, but the program exited with status {}.", status.code),
                   "See its output for the reason.");
  }
  return {has(ReportedTest::Result::passed) ? Result::passed : Result::skipped, status};
}

/// Of a program that got through its tests.
Verdict judge_results(const Recorded& recorded, const std::optional<Report>& report) {
  const ExitStatus& status = recorded.status;
  if (report) return judge_report(status, *report);
  // Some frameworks write no report, and a main of the user's own may have turned it off.
  if (!status.succeeded()) return {Result::failed, status};
  return recorded.tests_begun == 0 ? not_run(status) : Verdict{Result::passed, status};
}

}  // namespace

Verdict judge(const Recorded& recorded, const std::optional<Report>& report, const agent::TestOrder& order,
              bool is_wrapped) {
  const ExitStatus& status = recorded.status;
  if (recorded.was_stopped) return {Result::stopped, status};
  if (status.signal != 0) return {Result::crashed, status};
  // This is how a shell tells of its child's signal.
  constexpr int signal_base = 128;
  if (is_wrapped && status.code > signal_base && status.code < signal_base + NSIG) {
    return {Result::crashed, {.signal = status.code - signal_base}};
  }
  // The warning that the run has already says why.
  if (order.warms_up != 0 && recorded.tests_begun == 0 && !report) return {Result::failed, status};
  if (recorded.tests_ended < recorded.tests_begun) {
    return failure(status, fmt::format("The program exited with status {} in the middle of the test.", status.code),
                   "The profile ends there. Look for a call to exit in the code under test.");
  }
  if (order.count != 0 && std::cmp_greater(recorded.tests_begun, order.count)) {
    return failure(status,
                   fmt::format("The program ran {} tests instead of {}, and the profile holds them all.",
                               recorded.tests_begun, order.count),
                   "Make its main, and any wrapper script, pass their arguments on to the framework.");
  }
  Verdict verdict = judge_results(recorded, report);
  if (order.warms_up != 0 && verdict.result == Result::failed && recorded.tests_begun != 0) {
    verdict.remark = {"The test failed in its warm-up, in the recorded run after it, or in both.",
                      "See its output. A test that cannot run twice in one process must do without a warm-up.", true};
  }
  return verdict;
}

}  // namespace heaplight::runners::native
