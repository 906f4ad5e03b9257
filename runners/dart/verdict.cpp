#include "runners/dart/verdict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>
#include <utility>

#include "protocol/error.h"
#include "protocol/text.h"
#include "runners/edit_distance.h"
#include "runners/words.h"

namespace heaplight::runners::dart {
namespace {

using records::Outcome;

UserError no_such_test(const TestRequest& request, const std::vector<ListedTest>& tests) {
  const std::string wanted = ascii_lowercase(request.name);
  std::set<std::pair<std::size_t, std::string>> near;
  for (const ListedTest& test : tests) {
    const std::string known = ascii_lowercase(test.name);
    const std::size_t distance = edit_distance(wanted, known);
    if (distance <= wanted.size() / 3 || contains(known, wanted)) near.emplace(distance, printable(test.name));
  }
  std::vector<std::string> names;
  for (const auto& [distance, name] : near | std::views::take(3)) names.push_back('"' + name + '"');
  return {fmt::format("{} has no test named \"{}\".", request.file.filename().string(), printable(request.name)),
          names.empty() ? fmt::format("Run `heaplight list --framework {}` to see its tests.", request.file.string())
                        : fmt::format("Did you mean {}?", fmt::join(names, " or "))};
}

}  // namespace

Verdict judge(const TestRequest& request, const std::optional<TestReport>& report, const Recorded& recorded) {
  if (recorded.was_stopped) return {Outcome::STOPPED};
  if (recorded.status.signal != 0) return {Outcome::CRASHED};
  if (!report) {
    return {Outcome::FAILED,
            Warning{"The file's `main` failed before it had declared its tests.", "See its output for the reason."}};
  }
  if (report->verdict == "missing") throw no_such_test(request, report->tests);
  if (report->verdict == "passed") return {Outcome::PASSED};
  if (report->verdict == "skipped") return {Outcome::SKIPPED};
  if (report->verdict.empty()) {
    return {Outcome::FAILED,
            Warning{fmt::format("The VM exited with status {} in the middle of the test.", recorded.status.code),
                    "The profile ends there. Look for a call to exit, or for a future that nothing completes."}};
  }
  if (recorded.tests_begun > 0) return {Outcome::FAILED};
  return {Outcome::FAILED, Warning{"A `setUpAll` failed, so the test did not run.", "See its output for the reason."}};
}

}  // namespace heaplight::runners::dart
