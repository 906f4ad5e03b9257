#include "runners/dotnet/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "runners/text/words.h"

namespace heaplight::runners::dotnet {

using State = CaseResult::State;

Verdict judge(const Transcript& transcript, const Recorded& recorded) {
  const auto any_is = [&](State state) {
    return std::ranges::count(transcript.results, state, &CaseResult::state) > 0;
  };
  if (recorded.was_cut_short()) return {recorded.result()};
  if (!transcript.is_complete) {
    return exit_during_test(recorded, "a call to Environment.Exit in the code under test");
  }
  if (any_is(State::failed)) return {RunResult::failed};
  if (transcript.results.empty()) {
    return failure("The framework gave no result for the test.", "See its output for the reason.");
  }
  if (!transcript.errors.empty()) {
    return failure("The test did not fail, but its framework reported an error.",
                   "See its output. A fixture's clean-up may have thrown.");
  }
  return {any_is(State::passed) ? RunResult::passed : RunResult::skipped};
}

std::string describe_results(const Transcript& transcript) {
  std::string text;
  bool any_failed = false;
  for (const CaseResult& result : transcript.results) {
    any_failed |= result.state == State::failed;
    const char* unless_passed = result.state == State::failed ? "Failed" : "Skipped";
    text += fmt::format("{} {}\n", result.state == State::passed ? "Passed" : unless_passed, result.label);
    for (const std::string& line : split(result.output, "\r\n")) text += fmt::format("  {}\n", line);
  }
  // xunit tells of each failure twice.
  if (any_failed) return text;
  for (const std::string& error : transcript.errors) text += error + '\n';
  return text;
}

}  // namespace heaplight::runners::dotnet
