// How a test ended, from what it printed under -test.v and from its exit status.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runners/go/recording/recording.h"

namespace heaplight::runners::go {

class TestOutput {
 public:
  /// `name` is as `go test` prints it.
  explicit TestOutput(std::string name) : name_(std::move(name)) {}

  /// The text may come in pieces of any size.
  void read(std::string_view text);

  /// Nothing if all went well and yet the test never ran: its parent has no such subtest.
  [[nodiscard]] std::optional<Verdict> judge(const Recorded& recorded) const;

 private:
  void read_line(std::string_view line);
  [[nodiscard]] Verdict judge_failure(const Recorded& recorded) const;

  std::string name_;
  std::string line_;
  bool parent_began_ = false;
  bool parent_skipped_ = false;
  bool began_ = false;
  bool skipped_ = false;
  bool any_failed_ = false;
  bool has_last_word_ = false;  ///< The framework got as far as its PASS or FAIL.
  std::string panic_;
};

}  // namespace heaplight::runners::go
