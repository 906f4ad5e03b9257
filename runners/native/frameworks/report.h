// What a framework says of its tests, in a listing or after a run.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "runners/process/descriptor.h"

namespace heaplight::runners::native {

struct ReportedTest {
  enum class Result : std::uint8_t { passed, failed, skipped };

  std::string name;         ///< In full: `Sizes/Fixture.Churn/1`.
  std::string source_name;  ///< As it is defined, if the framework tells: `Fixture.Churn`. Else the name.
  std::string file;         ///< As the compiler spelled it, so perhaps relative; empty if unknown.
  int line = 0;
  Result result = Result::skipped;

  bool operator==(const ReportedTest&) const = default;
};

using Report = std::vector<ReportedTest>;

std::set<std::string> names_in(const Report& tests);

/// A place for a report. It is in memory, so that not even a killed Heaplight leaves a file behind.
class ReportFile {
 public:
  ReportFile();

  /// Other processes can open it too.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::string read() const;

 private:
  Descriptor file_;
};

}  // namespace heaplight::runners::native
