// Decides how a test ended. The exit status alone cannot tell: a skip, an empty filter and exit(0) all give 0.
#pragma once

#include <cstdint>
#include <optional>

#include "runners/native/frameworks/report.h"
#include "runners/native/recording/recording.h"
#include "runners/native/test_program.h"

namespace heaplight::runners::native {

struct Verdict {
  enum class Result : std::uint8_t { passed, failed, skipped, crashed, stopped };

  Result result = Result::failed;
  ExitStatus status;
  std::optional<Remark> remark;  ///< When the framework's own output does not explain the result.
};

Verdict judge(const Recorded& recorded, const std::optional<Report>& report, const agent::TestOrder& order,
              bool is_wrapped);

}  // namespace heaplight::runners::native
