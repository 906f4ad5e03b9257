#include "runners/dart/verdict.h"

#include <fmt/format.h>

#include "protocol/error.h"
#include "protocol/text.h"
#include "runners/text/near_names.h"

namespace heaplight::runners::dart {
namespace {

UserError no_such_test(const TestRequest& request, const std::vector<ListedTest>& tests) {
  NearNames near(request.name);
  for (const ListedTest& test : tests) near.offer(test.name);
  return {fmt::format("{} has no test named \"{}\".", request.file.filename().string(), printable(request.name)),
          near.suggestion("\"").value_or(
              fmt::format("Run `heaplight list --framework {}` to see its tests.", request.file.string()))};
}

}  // namespace

Verdict judge(const TestRequest& request, const std::optional<TestReport>& report, const Recorded& recorded) {
  if (recorded.was_cut_short()) return {recorded.result()};
  if (!report) {
    return failure("The file's `main` failed before it had declared its tests.", "See its output for the reason.");
  }
  if (report->verdict == "missing") throw no_such_test(request, report->tests);
  if (report->verdict == "passed") return {RunResult::passed};
  if (report->verdict == "skipped") return {RunResult::skipped};
  if (report->verdict.empty()) {
    return exit_during_test(recorded, "a call to exit, or for a future that nothing completes");
  }
  if (recorded.tests_begun > 0) return {RunResult::failed};
  return failure("A `setUpAll` failed, so the test did not run.", "See its output for the reason.");
}

}  // namespace heaplight::runners::dart
