// Compiles the programs in programs/, runs them under the agent, and adds up the records.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/native/recording/recording.h"
#include "tests/support/scratch.h"

namespace heaplight::test {

using Words = std::vector<std::string>;

/// A word that ends in .cpp or .c names a file in programs/. Returns the output file, `name` in `scratch`.
std::string compile(const Scratch& scratch, const std::string& name, Words words, const std::string& compiler = "g++");

/// Runs a command in `scratch`, unprofiled, and returns what it printed. Throws if it fails.
std::string output_of(const Scratch& scratch, const Words& command);

struct RecordedFrame {
  std::string name, full_name, module, file;
  std::uint32_t line = 0;
  std::uint64_t address = 0;
  bool is_inlined = false;
  bool is_system = false;
};

struct RecordedSite {
  std::vector<RecordedFrame> frames;  ///< Root first.
  std::map<std::string, std::int64_t> values;
  std::string type;
  std::uint32_t size_class = 0;
};

struct RecordedRun {
  runners::native::Recorded end;
  std::vector<RecordedSite> sites;
  std::size_t thread_count = 0;
  std::map<std::string, std::vector<std::int64_t>> gauges;
  std::vector<std::uint64_t> epoch_ends_ns;
  Words marks;
  /// Of each metric that has a table.
  std::map<std::string, std::int64_t> error_bounds;
  std::string output;
  /// One a line: "undercount: cause next step".
  std::string notes;

  /// Of the stacks that hold a function of this name; of all, if it is empty.
  [[nodiscard]] std::int64_t total(const std::string& metric, std::string_view function = {}) const;
  /// "3 objects, 48 bytes; in use 1, 16"
  [[nodiscard]] std::string of(std::string_view function = {}) const;
  /// The first whose leaf has this name. Throws if there is none.
  [[nodiscard]] const RecordedSite& site_in(std::string_view function) const;
};

/// The functions are given the records so far.
struct RecordingOptions {
  std::uint64_t sample_bytes = 0;
  /// The program is asked to shut down once this holds.
  std::function<bool(const RecordedRun&)> stop_when;
  std::function<std::optional<std::string>(const RecordedRun&)> control;
};

RecordedRun record_run(const runners::Command& command, runners::native::Scope scope = runners::native::Scope::program,
                       const RecordingOptions& options = {});

}  // namespace heaplight::test
