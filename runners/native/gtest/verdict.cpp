#include "runners/native/gtest/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

namespace heaplight::runners::native::gtest {
namespace {

using Result = Verdict::Result;

Verdict failure(const ExitStatus& status, std::string cause, std::string next_step) {
  return {Result::failed, status, Remark{std::move(cause), std::move(next_step), true}};
}

Verdict judge_report(const ExitStatus& status, const Report& report) {
  const auto has = [&](ReportedTest::Result result) {
    return std::ranges::count(report, result, &ReportedTest::result) > 0;
  };
  if (report.empty()) {
    return failure(status, "The program did not run the test.",
                   "Check whether its main, or a wrapper script, sets GoogleTest's filter.");
  }
  if (has(ReportedTest::Result::failed)) return {Result::failed, status};
  if (!status.succeeded()) {
    return failure(status, fmt::format("The test did not fail, but the program exited with status {}.", status.code),
                   "See its output for the reason.");
  }
  return {has(ReportedTest::Result::passed) ? Result::passed : Result::skipped, status};
}

}  // namespace

Verdict judge(const Recorded& recorded, const std::optional<Report>& report, bool is_wrapped) {
  const ExitStatus& status = recorded.status;
  if (recorded.was_stopped) return {Result::stopped, status};
  if (status.signal != 0) return {Result::crashed, status};
  // This is how a shell tells of its child's signal.
  constexpr int signal_base = 128;
  if (is_wrapped && status.code > signal_base && status.code < signal_base + NSIG) {
    return {Result::crashed, {.signal = status.code - signal_base}};
  }
  if (report) return judge_report(status, *report);

  if (recorded.tests_begun == 0) return {Result::failed, status};
  if (recorded.tests_ended < recorded.tests_begun) {
    return failure(status, fmt::format("The program exited with status {} in the middle of the test.", status.code),
                   "The profile ends there. Look for a call to exit in the code under test.");
  }
  // A main of the user's own may have turned the report off.
  return {status.succeeded() ? Result::passed : Result::failed, status};
}

}  // namespace heaplight::runners::native::gtest
