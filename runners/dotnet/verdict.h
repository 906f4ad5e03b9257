// How a test ended, from its framework's results and its process's exit status.
#pragma once

#include <optional>
#include <string>

#include "protocol/run.pb.h"
#include "runners/dotnet/recording/recording.h"
#include "runners/dotnet/testing/test_process.h"

namespace heaplight::runners::dotnet {

struct Warning {
  std::string cause;
  std::string next_step;
};

struct Verdict {
  records::Outcome::Result result = records::Outcome::FAILED;
  std::optional<Warning> warning;
};

Verdict judge(const Transcript& transcript, const Recorded& recorded);

/// Each case's result and output, for the user to read.
std::string describe_results(const Transcript& transcript);

}  // namespace heaplight::runners::dotnet
