// Builds the packages in programs/ with the agent, runs them, and adds up the records.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/run.pb.h"
#include "runners/go/recording/recording.h"
#include "tests/support/scratch.h"

namespace heaplight::test {

using Words = std::vector<std::string>;

struct GoFrame {
  records::Function function;
  records::Frame frame;
};

struct GoSite {
  std::vector<GoFrame> frames;  ///< Innermost first.
  std::map<std::string, std::int64_t> values;
  std::string type;
  std::uint32_t size_class = 0;
};

struct GoRun {
  runners::go::Recorded end;
  records::Header header;
  std::vector<GoSite> sites;
  std::map<std::string, std::vector<std::int64_t>> gauges;
  std::vector<records::Collection> collections;
  Words marks;
  std::string output;
  std::string notes;  ///< One a line: "UNDERCOUNT: cause".

  /// Of the stacks that hold a function whose name ends so.
  [[nodiscard]] std::int64_t total(const std::string& metric, std::string_view function = {}) const;
  /// "3 objects, 48 bytes; in use 1, 16"
  [[nodiscard]] std::string of(std::string_view function = {}) const;
};

/// The functions are given the records so far.
struct GoOptions {
  std::uint64_t sample_bytes = 0;
  bool warm_up = false;
  Words arguments;
  std::map<std::string, std::optional<std::string>> environment;
  std::function<bool(const GoRun&)> stop_when;
  std::function<std::optional<std::string>(const GoRun&)> control;
};

class GoExecutable {
 public:
  /// Throws if the package does not build.
  GoExecutable(const std::string& package, runners::go::Scope scope, const Words& flags = {});

  [[nodiscard]] int minor_version() const { return setup_.toolchain.minor_version; }
  /// `name` is a test, or a program's argument. A benchmark makes 50 operations.
  [[nodiscard]] GoRun run(const std::string& name, const GoOptions& options = {}) const;
  /// What `go` prints, in the package's folder. Throws if it fails.
  [[nodiscard]] std::string go(Words arguments) const;

 private:
  Scratch scratch_;
  runners::go::Scope scope_;
  runners::go::BuildSetup setup_;
};

}  // namespace heaplight::test
