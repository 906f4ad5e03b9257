#include "runners/go/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/text.h"

namespace heaplight::runners::go {
namespace {

/// The word after `marker`. A test may have printed part of a line before it.
std::string_view name_after(std::string_view marker, std::string_view line) {
  const std::size_t at = line.rfind(marker);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = line.substr(at + marker.size());
  return rest.substr(0, rest.find(' '));
}

}  // namespace

void TestOutput::read(std::string_view text) {
  constexpr std::size_t longest_line = 1 << 16;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    read_line(line_.append(text.substr(0, end)));
    line_.clear();
  }
  line_ += text;
  if (line_.size() > 2 * longest_line) line_.erase(0, line_.size() - longest_line);
}

void TestOutput::read_line(std::string_view line) {
  const auto is_parent = [&](std::string_view name) { return name_.starts_with(std::string(name) + '/'); };
  // A benchmark is announced by its name alone.
  const std::string_view begun = name_.starts_with("Benchmark") ? line : name_after("=== RUN   ", line);
  began_ |= begun == name_ || begun.starts_with(name_ + '/');
  parent_began_ |= is_parent(begun);
  const std::string_view skipped = name_after("--- SKIP: ", line);
  skipped_ |= skipped == name_;
  parent_skipped_ |= is_parent(skipped);
  any_failed_ |= !name_after("--- FAIL: ", line).empty();
  has_last_word_ |= line == "PASS" || line == "FAIL";
  if (panic_.empty() && (line.starts_with("panic: ") || line.starts_with("fatal error: "))) {
    constexpr std::size_t longest_message = 200;
    panic_ = printable(line.substr(0, std::min(line.rfind(" [recovered"), longest_message)));
  }
}

std::optional<Verdict> TestOutput::judge(const Recorded& recorded) const {
  if (recorded.was_cut_short()) return Verdict{recorded.result()};
  if (!recorded.status.succeeded() || any_failed_) return judge_failure(recorded);
  if (skipped_ || (parent_skipped_ && !began_)) return Verdict{RunResult::skipped};
  if (parent_began_ && !began_) return std::nullopt;
  // TestMain may choose not to run the tests.
  return Verdict{began_ || recorded.test_began ? RunResult::passed : RunResult::skipped};
}

Verdict TestOutput::judge_failure(const Recorded& recorded) const {
  if (!has_last_word_ && !panic_.empty()) {
    return failure(fmt::format("The test ended in \"{}\".", panic_),
                   "The profile ends there. Its output has the stack.");
  }
  // The recording has a warning of its own for this.
  if (!began_ && !recorded.test_began) return {RunResult::failed};
  if (parent_began_ && !began_) {
    return failure("The test failed before it came to this subtest.", "See its output for the reason.");
  }
  if (any_failed_) return {RunResult::failed};
  if (!has_last_word_ && !recorded.test_ended) {
    return exit_during_test(recorded, "a call to os.Exit or log.Fatal in the code under test");
  }
  return failure(fmt::format("The test did not fail, but the program exited with status {}.", recorded.status.code),
                 "See its output for the reason.");
}

}  // namespace heaplight::runners::go
