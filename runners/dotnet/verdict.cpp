#include "runners/dotnet/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "runners/words.h"

namespace heaplight::runners::dotnet {

using records::Outcome;
using State = CaseResult::State;

Verdict judge(const Transcript& transcript, const Recorded& recorded) {
  const auto any_is = [&](State state) {
    return std::ranges::count(transcript.results, state, &CaseResult::state) > 0;
  };
  if (recorded.was_stopped) return {Outcome::STOPPED};
  if (recorded.status.signal != 0) return {Outcome::CRASHED};
  if (!transcript.is_complete) {
    return {Outcome::FAILED,
            Warning{fmt::format("The process exited with status {} in the middle of the test.", recorded.status.code),
                    "The profile ends there. Look for a call to Environment.Exit in the code under test."}};
  }
  if (any_is(State::failed)) return {Outcome::FAILED};
  if (transcript.results.empty()) {
    return {Outcome::FAILED, Warning{"The framework gave no result for the test.", "See its output for the reason."}};
  }
  if (!transcript.errors.empty()) {
    return {Outcome::FAILED, Warning{"The test did not fail, but its framework reported an error.",
                                     "See its output. A fixture's clean-up may have thrown."}};
  }
  return {any_is(State::passed) ? Outcome::PASSED : Outcome::SKIPPED};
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
