// Follows a Dart VM through its service, and emits the records from the header to the last census.
#pragma once

#include <string>
#include <vector>

#include "runners/emitting/outcome.h"
#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::dart {

struct Subject {
  /// Only what lies between the calls of `beginTest` and `endTest`, of agent/test_window.dart, is recorded.
  bool is_test = false;
  /// Besides the classes that are declared under the header's project root.
  std::vector<std::string> traced_types;
};

struct Recorded : Ending {
  int tests_begun = 0;
  int tests_ended = 0;
};

/// The command is a `dart` executable, any options for the VM, a script or kernel file, and its arguments. It gets
/// the options that the service needs. Adds to `header` what the run knows, its command and its start time. The caller
/// emits the outcome. Throws UserError, before any record, if the program never starts, as after a compile error.
Recorded record(const Command& command, const Subject& subject, records::Header header, RunHost& host);

/// Likewise for a VM that is running, which it leaves as it found it. This one emits the outcome too.
void record_attached(const std::string& address, const Subject& subject, records::Header header, RunHost& host);

}  // namespace heaplight::runners::dart
