// Generated from protocol/schema.json by `npm run generate`. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/method.h"

namespace heaplight::messages {

/// How far a run has come. `error` means that there is no profile; `incomplete`, that its file was cut off.
enum class RunState : std::uint8_t {
  preparing, running, finished, incomplete, cancelled, error,
};

/// How the test or program ended. Each of these has a profile.
enum class RunResult : std::uint8_t {
  exited, passed, failed, skipped, crashed, stopped,
};

/// With `undercount`, allocations went unseen: totals are a lower bound and a zero means unknown.
enum class NoteLevel : std::uint8_t {
  info, warning, undercount,
};

/// A column to sort by. `self` and `total` are those of the query's metric.
enum class SortColumn : std::uint8_t {
  name, self, total, self_bytes, total_bytes, self_objects, total_objects,
};

/// A line of a source file.
struct SourceLine {
  /// An absolute path, where known.
  std::string file;
  /// From 1.
  std::int64_t line{};
};

/// A test found in source text.
struct Test {
  /// As the framework spells it.
  std::string name;
  /// An absolute path.
  std::string file;
  /// From 1.
  std::int64_t line{};
  /// The last line of its body.
  std::int64_t end_line{};
};

/// Something to tell the user.
struct Note {
  NoteLevel level{};
  std::string cause;
  /// May be empty.
  std::string next_step;
};

/// A metric that a run knows, with its value over the whole run.
struct MetricTotal {
  /// Such as `alloc_space`.
  std::string name;
  /// Such as `Allocated bytes`.
  std::string label;
  /// `bytes`, `count`, or an imported profile's own.
  std::string unit;
  std::int64_t total{};
};

/// The build that a test ran from.
struct BuildInfo {
  std::string folder;
  /// Such as `Debug`; may be empty.
  std::string configuration;
  /// May be empty.
  std::string preset;
  std::string target;
  /// Heaplight configured this folder itself.
  bool is_private{};
};

/// A run as it stands.
struct RunInfo {
  /// Its id.
  std::string run;
  /// Rises whenever a view may have changed.
  std::int64_t revision{};
  /// The test's or program's name.
  std::string title;
  RunState state{};
  /// What a preparing or running run is doing.
  std::optional<std::string> activity;
  std::optional<RunResult> result;
  std::optional<std::int64_t> exit_code;
  std::optional<std::int64_t> signal;
  std::optional<double> duration_ms;
  /// The first is the default metric. Empty until there is a profile.
  std::vector<MetricTotal> totals;
  /// Present when the values are estimates.
  std::optional<std::int64_t> sample_bytes;
  /// Where the test is.
  std::optional<SourceLine> test;
  std::optional<BuildInfo> build;
  std::vector<Note> notes;
  /// Why there is no profile.
  std::optional<Note> error;
  /// The run file.
  std::optional<std::string> path;
};

/// What every view is asked.
struct Query {
  /// The run's default if absent.
  std::optional<std::string> metric;
  /// Text to find in function names, whatever its case.
  std::optional<std::string> filter;
};

/// A function, as views show it.
struct FunctionInfo {
  /// The same in every revision and run. A node's id is the list of keys from the root.
  std::string key;
  /// Qualified, without parameters.
  std::string name;
  /// Shortened: `std::vector<…>::push_back`.
  std::string label;
  /// With parameters, where known.
  std::string full_name;
  /// The file name of its executable or library; may be empty.
  std::string module;
  /// The user's own code.
  bool is_user{};
  /// Its line that accounts for most of this row or node.
  std::optional<SourceLine> source;
};

/// What a row or node accounts for. Bytes and objects are the metric's own pair (allocated, or in use), absent where
/// the run has none.
struct Costs {
  /// In the query's metric.
  std::int64_t self{};
  /// With its callees; recursion counts once.
  std::int64_t total{};
  std::optional<std::int64_t> self_bytes;
  std::optional<std::int64_t> total_bytes;
  std::optional<std::int64_t> self_objects;
  std::optional<std::int64_t> total_objects;
  /// `total` as a share of the whole profile.
  double percent{};
};

/// Which run a view is of.
struct ViewParams {
  std::string run;
  std::optional<Query> query;
};

/// A line of the user's code, charged with the library calls that it made.
struct SummaryLine : FunctionInfo, Costs {};

/// What to read first.
struct Summary {
  std::vector<MetricTotal> totals;
  /// The lines with the most of the query's metric.
  std::vector<SummaryLine> top_lines;
  /// The lines that left the most in use at the end.
  std::vector<SummaryLine> in_use_lines;
};

/// The query's filter marks matches and hides nothing.
struct FlameParams : ViewParams {
  /// The id of the node that fills the width. If it is gone, its nearest ancestor does.
  std::optional<std::vector<std::string>> zoom;
  /// Siblings narrower than this share of the width become one remainder node.
  std::optional<double> min_share;
};

/// A block of the flame graph.
struct FlameNode : FunctionInfo, Costs {
  /// An index into `nodes`; -1 for the root.
  std::int64_t parent{};
  /// 0 for the root.
  std::int64_t depth{};
  /// The left edge, from 0 to 1.
  double start{};
  /// 1 for the zoomed node and its ancestors.
  double width{};
  double percent_of_parent{};
  /// Its name holds the filter, or as a remainder it hides one that does.
  bool is_match{};
  /// It stands for siblings too narrow to draw.
  bool is_remainder{};
};

/// The visible part of the flame graph.
struct Flame {
  std::string metric;
  /// Depth first, widest first. The first is the root, `all`, whose key is in no id.
  std::vector<FlameNode> nodes;
  /// The index of the node that fills the width.
  std::int64_t zoomed{};
  /// With a filter: the value of the stacks that match.
  std::optional<std::int64_t> matched;
  std::optional<double> matched_percent;
};

/// A page of a table.
struct PageParams : ViewParams {
  std::optional<std::int64_t> offset;
  /// All rows if absent.
  std::optional<std::int64_t> limit;
};

/// A tree as a list of its visible rows. With a filter it holds the stacks that match. A node is open if `expanded`
/// names it or it is on the way to something (the heaviest path, or a match), unless `collapsed` names it.
struct TreeParams : PageParams {
  /// Node ids.
  std::optional<std::vector<std::vector<std::string>>> expanded;
  /// Node ids.
  std::optional<std::vector<std::vector<std::string>>> collapsed;
  std::optional<bool> expand_all;
};

/// A tree whose root is one function. The query's filter does not apply.
struct FunctionTreeParams : TreeParams {
  /// Its key, or its name.
  std::string function;
};

/// A visible node of a tree.
struct TreeRow : FunctionInfo, Costs {
  /// From 0.
  std::int64_t depth{};
  double percent_of_parent{};
  bool has_children{};
  bool is_expanded{};
  bool is_match{};
};

/// A page of a tree, depth first, largest first.
struct Tree {
  std::string metric;
  std::vector<TreeRow> rows;
  /// Of all pages.
  std::int64_t row_count{};
  /// The id of the first row's parent, so that each row's id follows from the page.
  std::vector<std::string> ancestors;
};

/// With a filter, the list holds the functions that match.
struct MethodsParams : PageParams {
  /// `self` if absent.
  std::optional<SortColumn> sort;
  std::optional<bool> ascending;
};

/// One function.
struct MethodRow : FunctionInfo, Costs {};

/// A page of the method list.
struct MethodList {
  std::string metric;
  std::vector<MethodRow> rows;
  /// Of all pages.
  std::int64_t row_count{};
};

/// A file, open or not.
struct DocumentParams {
  std::string uri;
};

/// The tests of a file.
struct TestList {
  std::vector<Test> tests;
};

/// Which test to profile: by name, or else by a line within it.
struct ProfileTestParams {
  std::string uri;
  std::optional<std::string> name;
  /// From 1.
  std::optional<std::int64_t> line;
  /// A build folder or preset, remembered for the project.
  std::optional<std::string> build;
  /// Ask again which build to use.
  std::optional<bool> choose_build;
};

/// One run.
struct RunParams {
  std::string run;
};

/// The daemon's runs.
struct RunList {
  /// Newest first.
  std::vector<RunInfo> runs;
};

/// A stored run.
struct OpenParams {
  /// An absolute path.
  std::string path;
};

/// What a build or a test printed.
struct Output {
  std::string run;
  /// Any amount, not always whole lines.
  std::string text;
};

namespace commands {
inline constexpr Command<ProfileTestParams, RunInfo> profile_test{"heaplight.profileTest"};
}  // namespace commands

namespace requests {
inline constexpr Request<DocumentParams, TestList> tests{"heaplight/tests"};
inline constexpr Request<NoParams, RunList> runs{"heaplight/runs"};
inline constexpr Request<OpenParams, RunInfo> open{"heaplight/open"};
inline constexpr Request<RunParams, RunInfo> stop{"heaplight/stop"};
inline constexpr Request<ViewParams, Summary> summary{"heaplight/summary"};
inline constexpr Request<FlameParams, Flame> flame{"heaplight/flame"};
inline constexpr Request<TreeParams, Tree> tree{"heaplight/tree"};
inline constexpr Request<MethodsParams, MethodList> methods{"heaplight/methods"};
inline constexpr Request<FunctionTreeParams, Tree> callers{"heaplight/callers"};
inline constexpr Request<FunctionTreeParams, Tree> callees{"heaplight/callees"};
}  // namespace requests

namespace notifications {
inline constexpr Notification<RunInfo> run_updated{"heaplight/runUpdated"};
inline constexpr Notification<Output> output{"heaplight/output"};
}  // namespace notifications

}  // namespace heaplight::messages
