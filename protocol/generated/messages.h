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

/// A column to sort by. `self` and `total` are those of the query's metric. The changes need a baseline, and sort by
/// size whatever their sign.
enum class SortColumn : std::uint8_t {
  name, self, total, self_bytes, total_bytes, self_objects, total_objects, module, average_size, self_change,
  total_change,
};

/// What sort of type it is, where the runtime tells them apart.
enum class TypeKind : std::uint8_t {
  value, reference, value_array, reference_array,
};

/// The level of a row in the Functions view.
enum class RowKind : std::uint8_t {
  process, module, function,
};

/// Which run of a test's history another is compared with.
enum class BaselineKind : std::uint8_t {
  previous, pinned,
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
  /// How far `total` may be below the truth.
  std::optional<std::int64_t> error_bound;
  /// With a baseline that knows this metric: its total.
  std::optional<std::int64_t> baseline_total;
  /// Of `baseline_total`; absent if that is 0.
  std::optional<double> change_percent;
  /// For a benchmark: `total` over the run's operations, if the metric adds up over time.
  std::optional<double> per_operation;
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
  /// Such as `net10.0`.
  std::optional<std::string> framework;
  /// Each can be given as the `build` of `heaplight.profileTest`.
  std::optional<std::vector<std::string>> other_configurations;
};

/// What a run can show. Clients offer nothing else.
struct Knowledge {
  bool types{};
  bool sizes{};
  bool timeline{};
  /// Whether a query's time range has any effect.
  bool time_ranges{};
  /// Whether `show_native_code` has any effect.
  bool native_code{};
  /// Whether any frame has a source line.
  bool lines{};
  /// Whether frames have addresses, for the disassembly.
  bool machine_code{};
  /// Whether it tells of garbage collections.
  std::optional<bool> collections;
  /// Whether it has a class table, or can be given one by a control.
  std::optional<bool> snapshots;
  /// Whether objects can be listed and classes traced, which needs the state `running` too.
  std::optional<bool> instances;
  /// False for a collector's log, which has only a timeline and collections. True if absent.
  std::optional<bool> stacks;
};

/// A thread that allocated.
struct ThreadInfo {
  /// What a query calls it.
  std::int64_t id{};
  /// Its name and number, with its process if the run has several.
  std::string label;
};

/// A stored run that this one can be compared with.
struct Baseline {
  /// What a query calls it.
  BaselineKind kind{};
  std::int64_t start_unix_ms{};
  /// This run's, each with the baseline's.
  std::vector<MetricTotal> totals;
  /// Why the two may not be comparable.
  std::vector<Note> notes;
};

/// A limit of `heaplight.toml` that a test went over.
struct Overrun {
  /// `bytes`, `objects`, `peak` or `leaks`.
  std::string limit;
  /// What it is measured in.
  std::string metric;
  /// With the tolerance.
  std::int64_t allowed{};
  std::int64_t measured{};
  /// One sentence.
  std::string text;
  /// Where the limit is set.
  std::optional<SourceLine> setting;
};

/// A control that has a button of its own.
struct Action {
  /// For `heaplight/control`.
  std::string control;
  /// Such as `Snapshot`.
  std::string label;
  /// One sentence.
  std::string description;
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
  /// Absent until there is a profile.
  std::optional<Knowledge> knows;
  /// The first thousand.
  std::optional<std::vector<ThreadInfo>> threads;
  /// What `heaplight/control` takes just now: `stop` while the run collects, `start` while it is paused.
  std::optional<std::vector<std::string>> controls;
  /// The same for every run of one test or gutter program, from when it is started.
  std::optional<std::string> test_id;
  std::optional<std::int64_t> start_unix_ms;
  /// A save started it, so it should not take the focus.
  std::optional<bool> is_rerun;
  /// Its test runs again on save.
  std::optional<bool> is_watched;
  /// It is its test's pinned run.
  std::optional<bool> is_pinned;
  /// The first is the one that hints compare with.
  std::optional<std::vector<Baseline>> baselines;
  std::optional<std::vector<Overrun>> overruns;
  /// The other controls that `heaplight/control` takes just now.
  std::optional<std::vector<Action>> actions;
  /// How often a benchmark repeated its operation.
  std::optional<std::int64_t> operations;
};

/// What every view is asked.
struct Query {
  /// The run's default if absent.
  std::optional<std::string> metric;
  /// Text to find in function names, whatever its case.
  std::optional<std::string> filter;
  /// A time range selects what was allocated in it, and what was in use at its end. The peak ignores it. It snaps to
  /// the epochs that the timeline lists.
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  /// Only what this thread allocated.
  std::optional<std::int64_t> thread;
  /// Only blocks of this type, by key or name.
  std::optional<std::string> type;
  /// Only stacks that hold this function, by key or name.
  std::optional<std::string> within;
  /// Folds each run of frames that are not the user's into one `[External Code]`.
  std::optional<bool> just_my_code;
  /// If false, the runtime's own machine code is left out of stacks. True if absent.
  std::optional<bool> show_native_code;
  /// Compares with `previous` or `pinned` from the test's history, or with the run of this id. The time range and the
  /// thread do not apply to it. `range_start` compares the run as it was at the end of the time range with itself at
  /// the start.
  std::optional<std::string> baseline;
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
  /// `total_bytes` over `total_objects`.
  std::optional<double> average_size;
  /// With a baseline: `self` less the baseline's. What only the baseline has is listed too.
  std::optional<std::int64_t> self_change;
  std::optional<std::int64_t> total_change;
  /// `total_change` as a share of the baseline's total; absent if that is 0, so for what is new.
  std::optional<double> change_percent;
};

/// Which run a view is of.
struct ViewParams {
  std::string run;
  std::optional<Query> query;
};

/// A line of the user's code, charged with the library calls that it made.
struct SummaryLine : FunctionInfo, Costs {
  /// The line's text, if the file can be read.
  std::optional<std::string> code;
};

/// One thing worth fixing, in words.
struct Advice {
  /// Such as `92% of the bytes come from one line`.
  std::string title;
  /// What was measured there, and what usually helps.
  std::string text;
  std::optional<SummaryLine> line;
};

/// What to read first.
struct Summary {
  std::vector<MetricTotal> totals;
  /// The lines with the most of the query's metric.
  std::vector<SummaryLine> top_lines;
  /// The lines that left the most in use at the end.
  std::vector<SummaryLine> in_use_lines;
  /// The lines with the most blocks that were freed at once.
  std::optional<std::vector<SummaryLine>> temporary_lines;
  /// The most important first.
  std::optional<std::vector<Advice>> advice;
  /// With a baseline: the lines that changed most.
  std::optional<std::vector<SummaryLine>> changed_lines;
  /// Why the two runs may not be comparable.
  std::optional<std::vector<Note>> baseline_notes;
  /// Where the run knows it: the lines that left the most that nothing points to.
  std::optional<std::vector<SummaryLine>> leak_lines;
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
  /// 1 for the zoomed node and its ancestors. With a baseline, each stack is as wide as the larger of its two values.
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
  /// The roots are the functions that allocate, and children are callers.
  std::optional<bool> invert;
  /// A call to a function that is already on the path continues from that earlier node.
  std::optional<bool> fold_recursion;
  /// Leaves out the nodes with less of the whole profile.
  std::optional<double> hide_below_percent;
  /// The id of a node from which the hot path is opened, whatever `collapsed` says; empty for the top.
  std::optional<std::vector<std::string>> expand_hot_path;
  /// Marks the hot path: that from `expand_hot_path`, or else from the top.
  std::optional<bool> show_hot_path;
  /// The order of siblings; `total` if absent.
  std::optional<SortColumn> sort;
  std::optional<bool> ascending;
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
  /// It is on the hot path, which follows the largest child until the cost spreads out or stays in one function.
  std::optional<bool> is_hot;
  /// Only in the Functions view.
  std::optional<RowKind> kind;
};

/// A page of a tree, depth first, largest first.
struct Tree {
  std::string metric;
  std::vector<TreeRow> rows;
  /// Of all pages.
  std::int64_t row_count{};
  /// The id of the first row's parent, so that each row's id follows from the page.
  std::vector<std::string> ancestors;
  /// With `expand_hot_path` or `show_hot_path`: the id of the node where it ends.
  std::optional<std::vector<std::string>> hot_path;
  /// That node's place among the rows of all pages, if it is visible.
  std::optional<std::int64_t> hot_row;
};

/// With a filter, the list holds the functions that match.
struct MethodsParams : PageParams {
  /// `self` if absent.
  std::optional<SortColumn> sort;
  std::optional<bool> ascending;
};

/// One function.
struct MethodRow : FunctionInfo, Costs {
  /// pprof's flat%.
  std::optional<double> self_percent;
  /// pprof's sum%: `self_percent` of this row and all above it.
  std::optional<double> sum_percent;
};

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
  /// Its entry points, such as `main`, which are profiled as tests are.
  std::optional<std::vector<Test>> programs;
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
  /// Record about one allocation in this many bytes, and estimate the rest.
  std::optional<std::int64_t> sample_bytes;
  std::optional<bool> start_paused;
  /// This and the next five override `heaplight.toml`.
  std::optional<std::vector<std::string>> arguments;
  /// Each is `NAME=VALUE`.
  std::optional<std::vector<std::string>> environment;
  std::optional<std::string> working_folder;
  /// 0 for none.
  std::optional<std::int64_t> timeout_ms;
  std::optional<std::vector<std::string>> build_flags;
  /// Run the test once unrecorded first, in the same process.
  std::optional<bool> warm_up;
  /// The names of classes to trace besides the project's own.
  std::optional<std::vector<std::string>> traced_types;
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

/// A stored profile.
struct OpenParams {
  /// An absolute path or an http or https URL: a run file, a pprof profile, folded stacks or Go's gctrace log.
  std::string path;
  /// The executable, for a profile whose frames have no names.
  std::optional<std::string> binary;
};

/// What a build or a test printed.
struct Output {
  std::string run;
  /// Any amount, not always whole lines.
  std::string text;
};

/// One source line. `self` is what it allocated itself, and `total` includes its calls.
struct LineRow : FunctionInfo, Costs {
  /// The line's text, if the file can be read.
  std::optional<std::string> code;
};

/// A page of the lines.
struct LineList {
  std::string metric;
  std::vector<LineRow> rows;
  /// Of all pages.
  std::int64_t row_count{};
};

/// One type, with its value in each metric that the run knows. `self` and `total` are equal.
struct TypeRow : Costs {
  std::string key;
  /// `unknown` for all that has no known type.
  std::string name;
  /// Shortened.
  std::string label;
  std::optional<TypeKind> kind;
  /// May be empty.
  std::string module;
  std::optional<std::int64_t> alloc_space;
  std::optional<std::int64_t> alloc_objects;
  std::optional<std::int64_t> inuse_space;
  std::optional<std::int64_t> inuse_objects;
  std::optional<std::int64_t> peak_space;
  std::optional<std::int64_t> temporary_objects;
};

/// A page of the types. With a filter, it holds the types whose names match.
struct TypeList {
  std::string metric;
  std::vector<TypeRow> rows;
  /// Of all pages.
  std::int64_t row_count{};
};

/// The sizes of one site's blocks, or with no more than the query, of all.
struct SizesParams : ViewParams {
  /// The id of a node of the flame or the upright call tree.
  std::optional<std::vector<std::string>> path;
  /// Stacks that pass this line.
  std::optional<SourceLine> line;
};

/// The blocks of one size class.
struct SizeRow {
  std::int64_t min_bytes{};
  std::int64_t max_bytes{};
  std::int64_t objects{};
  std::int64_t bytes{};
  /// Of the objects in all rows.
  double percent{};
};

/// A histogram, from the smallest class that is used to the largest.
struct Sizes {
  std::vector<SizeRow> rows;
};

/// The curves are those of the whole run, whatever the query.
struct TimelineParams : ViewParams {
  /// The part on screen.
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  /// About how many to return. Thinning keeps the highest and the lowest.
  std::optional<std::int64_t> points;
};

/// One curve.
struct Series {
  /// `live_bytes`, `live_objects`, `objects_change`, `rss_bytes`, or a runtime's own.
  std::string name;
  std::string label;
  /// `bytes`, `count` or `percent`.
  std::string unit;
  /// Parallel to `times_ms`. Each holds until the next.
  std::vector<double> values;
  /// Not drawn until the user asks for it.
  std::optional<bool> is_hidden;
};

/// A moment at which a control took effect.
struct TimelineMark {
  double time_ms{};
  std::string control;
  /// Such as `Collection stopped`.
  std::string label;
};

/// A bar for a garbage collection, or for several that are too close to tell apart.
struct TimelineCollection {
  double start_ms{};
  double end_ms{};
  /// Of the first.
  std::int64_t number{};
  std::int64_t count{};
  /// One of them was.
  bool is_forced{};
  /// Such as `Collection 4: 231 MB → 139 MB`.
  std::string label;
};

/// The heap over time.
struct Timeline {
  double duration_ms{};
  std::vector<double> times_ms;
  std::vector<Series> series;
  std::vector<TimelineMark> marks;
  /// The times that a query's range snaps to, besides 0.
  std::vector<double> epoch_ends_ms;
  /// Those in the part on screen.
  std::optional<std::vector<TimelineCollection>> collections;
};

/// With a filter, the graph holds the stacks that match.
struct GraphParams : ViewParams {
  /// At most this many functions; 80 if absent.
  std::optional<std::int64_t> node_count;
};

/// A function in the graph.
struct GraphNode : FunctionInfo, Costs {
  /// Its `id` attribute in `dot`.
  std::string id;
};

/// The call graph, for Graphviz to lay out.
struct Graph {
  std::string metric;
  /// Each node and edge has the class `heat0` to `heat9`, and the user's functions `user` too.
  std::string dot;
  std::vector<GraphNode> nodes;
  /// Functions left out as too small.
  std::int64_t hidden_nodes{};
};

/// A view of some functions: the one named, else those that match the filter, else the largest.
struct FunctionViewParams : ViewParams {
  /// Its key, or its name.
  std::optional<std::string> function;
  /// At most this many functions.
  std::optional<std::int64_t> limit;
};

/// A caller or callee. Its `total` is that of the calls between the two.
struct PeekCall : FunctionInfo, Costs {
  double percent_of_function{};
  bool is_inlined{};
};

/// A function with its neighbours.
struct PeekRow : FunctionInfo, Costs {
  std::vector<PeekCall> callers;
  std::vector<PeekCall> callees;
};

/// pprof's peek.
struct Peek {
  std::string metric;
  std::vector<PeekRow> rows;
  /// Without the limit.
  std::int64_t row_count{};
};

/// A line of source, or an instruction.
struct ListingLine {
  /// Empty if it could not be read.
  std::string text;
  std::optional<SourceLine> source;
  /// Of an instruction, in hexadecimal.
  std::optional<std::string> address;
  std::int64_t self{};
  std::int64_t total{};
  /// `total` as a share of the whole profile.
  double percent{};
  /// What the runner knows about the line, such as why a value escapes to the heap.
  std::optional<std::vector<std::string>> remarks;
};

/// One function's source or machine code.
struct ListingRow : FunctionInfo, Costs {
  std::vector<ListingLine> lines;
  /// Why the text is missing, or may be wrong.
  std::optional<Note> problem;
};

/// Costs beside the code.
struct Listing {
  std::string metric;
  std::vector<ListingRow> rows;
  /// Without the limit.
  std::int64_t row_count{};
};

/// One of a running run's controls.
struct ControlParams {
  std::string run;
  std::string control;
};

/// What `heaplight diff --json` prints.
struct Diff {
  std::string metric;
  std::vector<MetricTotal> totals;
  /// Why the two may not be comparable.
  std::vector<Note> notes;
  /// The functions that changed, by the size of `self_change`.
  std::vector<MethodRow> rows;
  /// The user's lines that changed, likewise.
  std::vector<SummaryLine> lines;
};

/// A stored run of a test.
struct HistoryEntry {
  /// For `heaplight/open`.
  std::string path;
  std::int64_t start_unix_ms{};
  std::optional<RunResult> result;
  std::vector<MetricTotal> totals;
  bool is_pinned{};
};

/// The stored runs of a test.
struct History {
  /// Newest first.
  std::vector<HistoryEntry> entries;
};

/// A finished run of a test.
struct PinParams : RunParams {
  /// True if absent.
  std::optional<bool> is_pinned;
};

/// A test, and how to run it on each save.
struct WatchParams : ProfileTestParams {
  /// If absent, the opposite of what it is.
  std::optional<bool> is_watched;
};

/// A test that runs again on save.
struct WatchedTest {
  std::string test_id;
  std::string uri;
  std::string name;
  /// Such as `Queued`; absent while it waits for a save.
  std::optional<std::string> activity;
  /// Its latest run with a profile.
  std::optional<std::string> run;
  /// Why its last run had no profile.
  std::optional<Note> error;
};

/// The watched tests.
struct WatchList {
  std::vector<WatchedTest> tests;
};

/// One test of many that were profiled together.
struct RankedTest {
  std::string name;
  std::string file;
  std::int64_t line{};
  std::optional<RunResult> result;
  std::optional<double> duration_ms;
  /// Empty if it has no profile.
  std::vector<MetricTotal> totals;
  /// Its run file.
  std::optional<std::string> path;
  /// Why it has no profile.
  std::optional<Note> error;
  std::vector<Overrun> overruns;
  /// Its few largest lines, or with a baseline those that grew most.
  std::vector<SummaryLine> lines;
};

/// Tests by the bytes that they allocate.
struct Ranking {
  /// Largest first.
  std::vector<RankedTest> rows;
};

/// A line as the editor has it now.
struct CursorParams {
  std::string uri;
  /// From 1.
  std::int64_t line{};
  /// If absent, the newest run that knows the file.
  std::optional<std::string> run;
  /// What the flame graph shows.
  std::optional<Query> query;
};

/// Where a function is in the flame graph.
struct FunctionPlace : FunctionInfo {
  std::string run;
  /// The id of its widest node.
  std::vector<std::string> path;
};

/// A node of the flame graph.
struct NodeParams : ViewParams {
  /// Its id.
  std::vector<std::string> path;
};

/// The lines that a node stands for, where they are now if the editor has changed the file.
struct NodeLines {
  /// Largest first. For a library's function, the user's lines that lead to it.
  std::vector<SourceLine> lines;
};

/// A part of a garbage collection.
struct Phase {
  std::string name;
  std::optional<double> clock_ms;
  std::optional<double> cpu_ms;
  /// A share of the phase before it that is not one.
  bool is_part{};
  /// The program stood still.
  bool is_pause{};
};

/// One garbage collection. What the runtime does not tell is absent.
struct CollectionRow {
  std::int64_t number{};
  /// When it began.
  double time_ms{};
  std::optional<double> duration_ms;
  /// How long the program stood still.
  std::optional<double> pause_ms;
  /// Of all phases.
  std::optional<double> cpu_ms;
  /// Bytes as it began.
  std::optional<std::int64_t> heap_before;
  /// Bytes as it ended.
  std::optional<std::int64_t> heap_at_end;
  /// Bytes that were live.
  std::optional<std::int64_t> heap_after;
  std::optional<std::int64_t> heap_goal;
  /// The collector's share of the CPU since the program started.
  std::optional<double> cpu_percent;
  std::vector<Phase> phases;
  std::optional<std::int64_t> processors;
  std::optional<bool> is_forced;
  /// The oldest that it looked at; 0 is the youngest.
  std::optional<std::int64_t> generation;
  /// With `survived_objects`, the recorded objects that were live as it began.
  std::optional<std::int64_t> collected_objects;
  std::optional<std::int64_t> collected_bytes;
  /// Those of older generations count.
  std::optional<std::int64_t> survived_objects;
  std::optional<std::int64_t> survived_bytes;
};

/// A moment at which the objects of each class were counted.
struct SnapshotInfo {
  /// From 1.
  std::int64_t number{};
  double time_ms{};
  /// Such as `Snapshot`, `Reset`, `GC` or `End`.
  std::string label;
  /// A collection came just before, so it holds no garbage.
  bool is_collected{};
};

/// Of the query, the filter applies to the names of classes, and the thread applies.
struct ClassesParams : PageParams {
  /// The latest if absent.
  std::optional<std::int64_t> snapshot;
  /// Another snapshot, to compare with.
  std::optional<std::int64_t> against;
  /// `name` or a numeric field of a row; `bytes` if absent.
  std::optional<std::string> sort;
  /// If absent, true for `name` alone.
  std::optional<bool> ascending;
};

/// One class in a snapshot.
struct ClassRow {
  /// As in the Types view.
  std::string key;
  std::string name;
  /// Shortened.
  std::string label;
  /// Its library; may be empty.
  std::string module;
  /// Of live objects.
  std::int64_t count{};
  std::int64_t bytes{};
  /// Since the last reset: all that was allocated if it is traced, otherwise the change in `count`.
  std::int64_t accumulated_count{};
  /// Likewise.
  std::int64_t accumulated_bytes{};
  /// Its allocations are recorded, with their stacks.
  bool is_traced{};
  /// From the snapshot `against`.
  std::optional<std::int64_t> count_change;
  std::optional<std::int64_t> bytes_change;
};

/// A page of the class table. Its totals are those of all the rows that match.
struct ClassTable {
  /// All that the run has.
  std::vector<SnapshotInfo> snapshots;
  /// The one that is shown; absent if there is none yet.
  std::optional<std::int64_t> snapshot;
  /// When its accumulators started, if not with the run.
  std::optional<double> reset_ms;
  std::vector<ClassRow> rows;
  /// The number of classes.
  std::int64_t row_count{};
  std::int64_t count{};
  std::int64_t bytes{};
  std::optional<std::int64_t> count_change;
  std::optional<std::int64_t> bytes_change;
};

/// A class of a running program.
struct InstancesParams {
  std::string run;
  /// Its key or name.
  std::string type;
  std::optional<std::int64_t> thread;
  /// 100 if absent.
  std::optional<std::int64_t> limit;
};

/// An object, or a plain value.
struct Value {
  /// For `heaplight/instance`; absent if there is nothing in it to see.
  std::optional<std::string> id;
  /// May be empty.
  std::string type;
  /// Such as `42`, `null` or the start of a string; may be empty.
  std::string text;
};

/// The first live objects of a class.
struct InstanceList {
  std::vector<Value> instances;
  /// Of all of them.
  std::int64_t count{};
};

/// An object of a running program.
struct InstanceParams {
  std::string run;
  std::string id;
};

/// A field or an element.
struct Member {
  /// Such as `next` or `[3]`.
  std::string name;
  Value value{};
};

/// An object that keeps the one before it alive.
struct Retainer {
  Value holder{};
  /// Its field or index that does so; may be empty.
  std::string through;
  /// Where that is declared, or else the holder's class.
  std::optional<SourceLine> source;
};

/// One live object.
struct Instance {
  Value value{};
  /// Its own size.
  std::optional<std::int64_t> bytes;
  /// The first hundreds.
  std::vector<Member> members;
  /// Of all of them.
  std::int64_t member_count{};
  /// From its nearest holder towards a root.
  std::vector<Retainer> retaining_path;
  /// More than the path holds if that is cut short.
  std::int64_t path_length{};
  /// What keeps the last holder alive, such as `static fields table`; absent if nothing does.
  std::optional<std::string> root;
};

/// A class of a running program.
struct TraceParams {
  std::string run;
  /// Its key or name.
  std::string type;
  bool is_traced{};
};

/// A running program.
struct AttachParams {
  /// The address of its VM service.
  std::string url;
  /// The names of classes to trace besides the project's own.
  std::optional<std::vector<std::string>> traced_types;
};

/// One type's share of some objects.
struct TypeSlice {
  /// Empty for all the types that have no slice of their own.
  std::string name;
  /// Shortened.
  std::string label;
  std::optional<TypeKind> kind;
  std::int64_t value{};
  double percent{};
};

/// What one collection freed and left, by type, the largest first.
struct CollectionTypes {
  std::int64_t number{};
  /// `bytes` or `count`, as the query's metric has it.
  std::string unit;
  std::vector<TypeSlice> collected;
  std::vector<TypeSlice> survived;
};

/// Of the query, the time range applies, and the metric's unit to the types.
struct CollectionsParams : PageParams {
  /// A numeric field of a row; `number` if absent.
  std::optional<std::string> sort;
  /// If absent, true for `number` alone.
  std::optional<bool> ascending;
  /// The number of the collection whose types to give; the first row if absent.
  std::optional<std::int64_t> selected;
};

/// The Collections view. Its totals are those of all rows.
struct CollectionList {
  std::vector<CollectionRow> rows;
  std::int64_t row_count{};
  std::optional<std::int64_t> forced_count;
  std::optional<double> pause_ms;
  std::optional<double> longest_pause_ms;
  std::optional<double> cpu_ms;
  /// Present if the sizes are rounded down to a multiple of it.
  std::optional<std::int64_t> size_step;
  /// Of the selected collection, if the run knows them.
  std::optional<CollectionTypes> types;
};

/// A running service.
struct MonitorParams {
  /// Its address, or that of its `/debug/pprof` or heap profile.
  std::string url;
  /// The time between two profiles.
  std::optional<std::int64_t> interval_ms;
};

namespace commands {
inline constexpr Command<ProfileTestParams, RunInfo> profile_test{"heaplight.profileTest"};
inline constexpr Command<WatchParams, WatchList> watch{"heaplight.watch"};
inline constexpr Command<NoParams, WatchList> stop_watching{"heaplight.stopWatching"};
inline constexpr Command<PinParams, RunInfo> pin{"heaplight.pin"};
inline constexpr Command<DocumentParams, Ranking> profile_all{"heaplight.profileAll"};
inline constexpr Command<DocumentParams, RunInfo> pick_test{"heaplight.pickTest"};
inline constexpr Command<NoParams, RunList> clear_marks{"heaplight.clearMarks"};
inline constexpr Command<AttachParams, RunInfo> attach{"heaplight.attach"};
inline constexpr Command<MonitorParams, RunInfo> monitor{"heaplight.monitor"};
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
inline constexpr Request<ControlParams, RunInfo> control{"heaplight/control"};
inline constexpr Request<TreeParams, Tree> functions{"heaplight/functions"};
inline constexpr Request<MethodsParams, LineList> lines{"heaplight/lines"};
inline constexpr Request<MethodsParams, TypeList> types{"heaplight/types"};
inline constexpr Request<SizesParams, Sizes> sizes{"heaplight/sizes"};
inline constexpr Request<TimelineParams, Timeline> timeline{"heaplight/timeline"};
inline constexpr Request<GraphParams, Graph> graph{"heaplight/graph"};
inline constexpr Request<FunctionViewParams, Peek> peek{"heaplight/peek"};
inline constexpr Request<FunctionViewParams, Listing> source{"heaplight/source"};
inline constexpr Request<FunctionViewParams, Listing> disasm{"heaplight/disasm"};
inline constexpr Request<DocumentParams, TestList> list_tests{"heaplight/listTests"};
inline constexpr Request<RunParams, History> history{"heaplight/history"};
inline constexpr Request<NoParams, WatchList> watched{"heaplight/watched"};
inline constexpr Request<CursorParams, FunctionPlace> locate{"heaplight/locate"};
inline constexpr Request<NodeParams, NodeLines> node_lines{"heaplight/nodeLines"};
inline constexpr Request<CollectionsParams, CollectionList> collections{"heaplight/collections"};
inline constexpr Request<ClassesParams, ClassTable> classes{"heaplight/classes"};
inline constexpr Request<InstancesParams, InstanceList> instances{"heaplight/instances"};
inline constexpr Request<InstanceParams, Instance> instance{"heaplight/instance"};
inline constexpr Request<TraceParams, RunInfo> trace{"heaplight/trace"};
}  // namespace requests

namespace notifications {
inline constexpr Notification<RunInfo> run_updated{"heaplight/runUpdated"};
inline constexpr Notification<Output> output{"heaplight/output"};
inline constexpr Notification<WatchList> watched_changed{"heaplight/watchedChanged"};
}  // namespace notifications

}  // namespace heaplight::messages
