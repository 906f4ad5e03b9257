// Runs an instrumented Go executable and emits its records, from the header to the last counter.
#pragma once

#include <string>

#include "runners/emitting/outcome.h"
#include "runners/go/package.h"
#include "runners/go/recording/instrumentation.h"
#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::go {

struct Subject {
  Scope scope = Scope::program;
  /// As `go test` prints it: "TestTable/a+b_(small)". The command's flags make it the only one that runs.
  std::string name;
  /// The command runs it twice, and the first time is not recorded.
  bool warm_up = false;
};

struct Recorded : Ending {
  bool test_began = false;  ///< Its top-level function did.
  bool test_ended = false;
};

/// Samples as `header` says, and adds to it what the run knows, its command and its start time. The first of the
/// command's arguments is the executable. The caller emits the outcome.
Recorded record(const Command& command, const BuildSetup& setup, const Subject& subject, records::Header header,
                RunHost& host);

}  // namespace heaplight::runners::go
