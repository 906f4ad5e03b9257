// What the command line asks for, parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "daemon/workspace/profile_source.h"
#include "daemon/workspace/tests.h"

namespace heaplight::cli {

struct CollectionOptions {
  std::uint64_t sample_bytes = 0;  ///< 0 if it was not given.
  bool start_paused = false;
};

/// For a command that builds and runs tests.
struct BatchOptions {
  std::optional<std::string> output;  ///< A run file, or for many tests a folder.
  std::string build;
  workspace::LaunchChoice launch;
  std::size_t jobs = 0;
  bool json = false;
};

struct TestOptions : CollectionOptions, BatchOptions {
  std::string place;  ///< FILE or FILE:LINE; for all tests, a file or folder.
  std::string name;
  bool choose_build = false;
  bool all = false;
};

struct CheckOptions : BatchOptions {
  std::string path = ".";
  std::vector<std::string> baselines;
  std::optional<std::string> junit;
  std::uint64_t shard_index = 0;
  std::uint64_t shard_count = 1;
  bool update = false;
};

struct RunOptions : CollectionOptions {
  std::vector<std::string> command;
  std::optional<std::string> output;
  workspace::LaunchChoice launch;
};

struct MonitorOptions {
  std::string address;
  std::optional<std::int64_t> interval_ms;
  std::optional<std::int64_t> duration_ms;
  std::optional<std::string> output;
};

struct AttachOptions {
  std::string address;
  std::vector<std::string> traced_types;
  std::optional<std::int64_t> duration_ms;
  std::optional<std::string> output;
};

struct ListOptions {
  std::string path = ".";
  std::string build;
  bool asks_framework = false;
  bool json = false;
};

struct ReportOptions {
  workspace::ProfileSource source;
  std::string view = "summary";
  std::optional<std::string> metric;
  std::optional<std::string> function;
  std::optional<std::string> filter;
  std::optional<std::int64_t> limit;
  std::optional<std::string> type;
  std::optional<std::string> thread;  ///< A name, or the system's number for it.
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  std::optional<std::string> sort;
  std::optional<std::int64_t> collection;
  std::optional<std::int64_t> snapshot;
  std::optional<std::int64_t> against;
  std::optional<std::string> baseline;  ///< A source, or `previous` or `pinned`.
  std::optional<double> hide_below_percent;
  bool just_my_code = false;
  bool hide_native_code = false;
  bool invert = false;
  bool fold_recursion = false;
  bool hot_path = false;
  bool json = false;
};

struct ExportOptions {
  workspace::ProfileSource source;
  std::string format;
  std::optional<std::string> metric;
  std::optional<std::string> output;
};

struct DiffOptions {
  workspace::ProfileSource before;
  workspace::ProfileSource after;
  std::optional<std::string> metric;
  std::optional<std::int64_t> limit;
  bool json = false;
};

struct HistoryOptions {
  std::string place;  ///< FILE or FILE:LINE.
  std::string name;
  std::optional<std::int64_t> pin;  ///< The newest run is 1.
  bool unpin = false;
  bool json = false;
};

struct MergeOptions {
  std::vector<workspace::ProfileSource> sources;
  std::string output;
};

struct ViewOptions {
  workspace::ProfileSource source;
  std::optional<std::string> metric;
  std::optional<std::string> baseline;  ///< As for a report.
  std::optional<std::string> address;   ///< [HOST]:PORT
  bool no_browser = false;
};

struct ServeOptions {};

/// The answer to `--help`, `--version` and the like.
struct Information {
  std::string text;
};

using Options =
    std::variant<TestOptions, CheckOptions, RunOptions, MonitorOptions, AttachOptions, ListOptions, ReportOptions,
                 ExportOptions, DiffOptions, HistoryOptions, MergeOptions, ViewOptions, ServeOptions, Information>;

/// Throws UserError.
Options parse_options(int argc, const char* const* argv);

}  // namespace heaplight::cli
