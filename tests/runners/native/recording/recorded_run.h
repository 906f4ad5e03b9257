// Compiles the programs in programs/, runs them under the agent, and adds up the records.
#pragma once

#include <string>

#include "runners/native/recording/recording.h"
#include "tests/runners/summing_host.h"
#include "tests/support/scratch.h"

namespace heaplight::test {

/// A word that ends in .cpp or .c names a file in programs/. Returns the output file, `name` in `scratch`.
std::string compile(const Scratch& scratch, const std::string& name, Words words, const std::string& compiler = "g++");

/// Runs a command in `scratch`, unprofiled, and returns what it printed. Throws if it fails.
std::string output_of(const Scratch& scratch, const Words& command);

struct RecordedRun : RecordSums {
  runners::native::Recorded end;
};

RecordedRun record_run(const runners::Command& command, runners::native::Scope scope = runners::native::Scope::program,
                       const RecordingOptions& options = {});

}  // namespace heaplight::test
