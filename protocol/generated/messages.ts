// Generated from protocol/schema.json by `npm run generate`. Do not edit.

/** How far a run has come. `error` means that there is no profile; `incomplete`, that its file was cut off. */
export type RunState = "preparing" | "running" | "finished" | "incomplete" | "cancelled" | "error";

/** How the test or program ended. Each of these has a profile. */
export type RunResult = "exited" | "passed" | "failed" | "skipped" | "crashed" | "stopped";

/** With `undercount`, allocations went unseen: totals are a lower bound and a zero means unknown. */
export type NoteLevel = "info" | "warning" | "undercount";

/**
 * A column to sort by. `self` and `total` are those of the query's metric. The changes need a baseline, and sort by
 * size whatever their sign.
 */
export type SortColumn = "name" | "self" | "total" | "self_bytes" | "total_bytes" | "self_objects" | "total_objects" | "module" | "average_size" | "self_change" | "total_change";

/** What sort of type it is, where the runtime tells them apart. */
export type TypeKind = "value" | "reference" | "value_array" | "reference_array";

/** The level of a row in the Functions view. */
export type RowKind = "process" | "module" | "function";

/** Which run of a test's history another is compared with. */
export type BaselineKind = "previous" | "pinned";

/** A line of a source file. */
export interface SourceLine {
  /** An absolute path, where known. */
  file: string;
  /** From 1. */
  line: number;
}

/** A test found in source text. */
export interface Test {
  /** As the framework spells it. */
  name: string;
  /** An absolute path. */
  file: string;
  /** From 1. */
  line: number;
  /** The last line of its body. */
  end_line: number;
}

/** Something to tell the user. */
export interface Note {
  level: NoteLevel;
  cause: string;
  /** May be empty. */
  next_step: string;
}

/** A metric that a run knows, with its value over the whole run. */
export interface MetricTotal {
  /** Such as `alloc_space`. */
  name: string;
  /** Such as `Allocated bytes`. */
  label: string;
  /** `bytes`, `count`, or an imported profile's own. */
  unit: string;
  total: number;
  /** How far `total` may be below the truth. */
  error_bound?: number;
  /** With a baseline that knows this metric: its total. */
  baseline_total?: number;
  /** Of `baseline_total`; absent if that is 0. */
  change_percent?: number;
  /** For a benchmark: `total` over the run's operations, if the metric adds up over time. */
  per_operation?: number;
}

/** The build that a test ran from. */
export interface BuildInfo {
  folder: string;
  /** Such as `Debug`; may be empty. */
  configuration: string;
  /** May be empty. */
  preset: string;
  target: string;
  /** Heaplight configured this folder itself. */
  is_private: boolean;
  /** Such as `net10.0`. */
  framework?: string;
  /** Each can be given as the `build` of `heaplight.profileTest`. */
  other_configurations?: string[];
}

/** What a run can show. Clients offer nothing else. */
export interface Knowledge {
  types: boolean;
  sizes: boolean;
  timeline: boolean;
  /** Whether a query's time range has any effect. */
  time_ranges: boolean;
  /** Whether `show_native_code` has any effect. */
  native_code: boolean;
  /** Whether any frame has a source line. */
  lines: boolean;
  /** Whether frames have addresses, for the disassembly. */
  machine_code: boolean;
  /** Whether it tells of garbage collections. */
  collections?: boolean;
  /** Whether it has a class table, or can be given one by a control. */
  snapshots?: boolean;
  /** Whether objects can be listed and classes traced, which needs the state `running` too. */
  instances?: boolean;
  /** False for a collector's log, which has only a timeline and collections. True if absent. */
  stacks?: boolean;
}

/** A thread that allocated. */
export interface ThreadInfo {
  /** What a query calls it. */
  id: number;
  /** Its name and number, with its process if the run has several. */
  label: string;
}

/** A stored run that this one can be compared with. */
export interface Baseline {
  /** What a query calls it. */
  kind: BaselineKind;
  start_unix_ms: number;
  /** This run's, each with the baseline's. */
  totals: MetricTotal[];
  /** Why the two may not be comparable. */
  notes: Note[];
}

/** A limit of `heaplight.toml` that a test went over. */
export interface Overrun {
  /** `bytes`, `objects`, `peak` or `leaks`. */
  limit: string;
  /** What it is measured in. */
  metric: string;
  /** With the tolerance. */
  allowed: number;
  measured: number;
  /** One sentence. */
  text: string;
  /** Where the limit is set. */
  setting?: SourceLine;
}

/** A control that has a button of its own. */
export interface Action {
  /** For `heaplight/control`. */
  control: string;
  /** Such as `Snapshot`. */
  label: string;
  /** One sentence. */
  description: string;
}

/** A run as it stands. */
export interface RunInfo {
  /** Its id. */
  run: string;
  /** Rises whenever a view may have changed. */
  revision: number;
  /** The test's or program's name. */
  title: string;
  state: RunState;
  /** What a preparing or running run is doing. */
  activity?: string;
  result?: RunResult;
  exit_code?: number;
  signal?: number;
  duration_ms?: number;
  /** The first is the default metric. Empty until there is a profile. */
  totals: MetricTotal[];
  /** Present when the values are estimates. */
  sample_bytes?: number;
  /** Where the test is. */
  test?: SourceLine;
  build?: BuildInfo;
  notes: Note[];
  /** Why there is no profile. */
  error?: Note;
  /** The run file. */
  path?: string;
  /** Absent until there is a profile. */
  knows?: Knowledge;
  /** The first thousand. */
  threads?: ThreadInfo[];
  /** What `heaplight/control` takes just now: `stop` while the run collects, `start` while it is paused. */
  controls?: string[];
  /** The same for every run of one test or gutter program, from when it is started. */
  test_id?: string;
  start_unix_ms?: number;
  /** A save started it, so it should not take the focus. */
  is_rerun?: boolean;
  /** Its test runs again on save. */
  is_watched?: boolean;
  /** It is its test's pinned run. */
  is_pinned?: boolean;
  /** The first is the one that hints compare with. */
  baselines?: Baseline[];
  overruns?: Overrun[];
  /** The other controls that `heaplight/control` takes just now. */
  actions?: Action[];
  /** How often a benchmark repeated its operation. */
  operations?: number;
}

/** What every view is asked. */
export interface Query {
  /** The run's default if absent. */
  metric?: string;
  /** Text to find in function names, whatever its case. */
  filter?: string;
  /**
   * A time range selects what was allocated in it, and what was in use at its end. The peak ignores it. It snaps to
   * the epochs that the timeline lists.
   */
  from_ms?: number;
  to_ms?: number;
  /** Only what this thread allocated. */
  thread?: number;
  /** Only blocks of this type, by key or name. */
  type?: string;
  /** Only stacks that hold this function, by key or name. */
  within?: string;
  /** Folds each run of frames that are not the user's into one `[External Code]`. */
  just_my_code?: boolean;
  /** If false, the runtime's own machine code is left out of stacks. True if absent. */
  show_native_code?: boolean;
  /**
   * Compares with `previous` or `pinned` from the test's history, or with the run of this id. The time range and the
   * thread do not apply to it. `range_start` compares the run as it was at the end of the time range with itself at
   * the start.
   */
  baseline?: string;
}

/** A function, as views show it. */
export interface FunctionInfo {
  /** The same in every revision and run. A node's id is the list of keys from the root. */
  key: string;
  /** Qualified, without parameters. */
  name: string;
  /** Shortened: `std::vector<…>::push_back`. */
  label: string;
  /** With parameters, where known. */
  full_name: string;
  /** The file name of its executable or library; may be empty. */
  module: string;
  /** The user's own code. */
  is_user: boolean;
  /** Its line that accounts for most of this row or node. */
  source?: SourceLine;
}

/**
 * What a row or node accounts for. Bytes and objects are the metric's own pair (allocated, or in use), absent where
 * the run has none.
 */
export interface Costs {
  /** In the query's metric. */
  self: number;
  /** With its callees; recursion counts once. */
  total: number;
  self_bytes?: number;
  total_bytes?: number;
  self_objects?: number;
  total_objects?: number;
  /** `total` as a share of the whole profile. */
  percent: number;
  /** `total_bytes` over `total_objects`. */
  average_size?: number;
  /** With a baseline: `self` less the baseline's. What only the baseline has is listed too. */
  self_change?: number;
  total_change?: number;
  /** `total_change` as a share of the baseline's total; absent if that is 0, so for what is new. */
  change_percent?: number;
}

/** Which run a view is of. */
export interface ViewParams {
  run: string;
  query?: Query;
}

/** A line of the user's code, charged with the library calls that it made. */
export interface SummaryLine extends FunctionInfo, Costs {
  /** The line's text, if the file can be read. */
  code?: string;
}

/** One thing worth fixing, in words. */
export interface Advice {
  /** Such as `92% of the bytes come from one line`. */
  title: string;
  /** What was measured there, and what usually helps. */
  text: string;
  line?: SummaryLine;
}

/** What to read first. */
export interface Summary {
  totals: MetricTotal[];
  /** The lines with the most of the query's metric. */
  top_lines: SummaryLine[];
  /** The lines that left the most in use at the end. */
  in_use_lines: SummaryLine[];
  /** The lines with the most blocks that were freed at once. */
  temporary_lines?: SummaryLine[];
  /** The most important first. */
  advice?: Advice[];
  /** With a baseline: the lines that changed most. */
  changed_lines?: SummaryLine[];
  /** Why the two runs may not be comparable. */
  baseline_notes?: Note[];
  /** Where the run knows it: the lines that left the most that nothing points to. */
  leak_lines?: SummaryLine[];
}

/** The query's filter marks matches and hides nothing. */
export interface FlameParams extends ViewParams {
  /** The id of the node that fills the width. If it is gone, its nearest ancestor does. */
  zoom?: string[];
  /** Siblings narrower than this share of the width become one remainder node. */
  min_share?: number;
}

/** A block of the flame graph. */
export interface FlameNode extends FunctionInfo, Costs {
  /** An index into `nodes`; -1 for the root. */
  parent: number;
  /** 0 for the root. */
  depth: number;
  /** The left edge, from 0 to 1. */
  start: number;
  /** 1 for the zoomed node and its ancestors. With a baseline, each stack is as wide as the larger of its two values. */
  width: number;
  percent_of_parent: number;
  /** Its name holds the filter, or as a remainder it hides one that does. */
  is_match: boolean;
  /** It stands for siblings too narrow to draw. */
  is_remainder: boolean;
}

/** The visible part of the flame graph. */
export interface Flame {
  metric: string;
  /** Depth first, widest first. The first is the root, `all`, whose key is in no id. */
  nodes: FlameNode[];
  /** The index of the node that fills the width. */
  zoomed: number;
  /** With a filter: the value of the stacks that match. */
  matched?: number;
  matched_percent?: number;
}

/** A page of a table. */
export interface PageParams extends ViewParams {
  offset?: number;
  /** All rows if absent. */
  limit?: number;
}

/**
 * A tree as a list of its visible rows. With a filter it holds the stacks that match. A node is open if `expanded`
 * names it or it is on the way to something (the heaviest path, or a match), unless `collapsed` names it.
 */
export interface TreeParams extends PageParams {
  /** Node ids. */
  expanded?: string[][];
  /** Node ids. */
  collapsed?: string[][];
  expand_all?: boolean;
  /** The roots are the functions that allocate, and children are callers. */
  invert?: boolean;
  /** A call to a function that is already on the path continues from that earlier node. */
  fold_recursion?: boolean;
  /** Leaves out the nodes with less of the whole profile. */
  hide_below_percent?: number;
  /** The id of a node from which the hot path is opened, whatever `collapsed` says; empty for the top. */
  expand_hot_path?: string[];
  /** Marks the hot path: that from `expand_hot_path`, or else from the top. */
  show_hot_path?: boolean;
  /** The order of siblings; `total` if absent. */
  sort?: SortColumn;
  ascending?: boolean;
}

/** A tree whose root is one function. The query's filter does not apply. */
export interface FunctionTreeParams extends TreeParams {
  /** Its key, or its name. */
  function: string;
}

/** A visible node of a tree. */
export interface TreeRow extends FunctionInfo, Costs {
  /** From 0. */
  depth: number;
  percent_of_parent: number;
  has_children: boolean;
  is_expanded: boolean;
  is_match: boolean;
  /** It is on the hot path, which follows the largest child until the cost spreads out or stays in one function. */
  is_hot?: boolean;
  /** Only in the Functions view. */
  kind?: RowKind;
}

/** A page of a tree, depth first, largest first. */
export interface Tree {
  metric: string;
  rows: TreeRow[];
  /** Of all pages. */
  row_count: number;
  /** The id of the first row's parent, so that each row's id follows from the page. */
  ancestors: string[];
  /** With `expand_hot_path` or `show_hot_path`: the id of the node where it ends. */
  hot_path?: string[];
  /** That node's place among the rows of all pages, if it is visible. */
  hot_row?: number;
}

/** With a filter, the list holds the functions that match. */
export interface MethodsParams extends PageParams {
  /** `self` if absent. */
  sort?: SortColumn;
  ascending?: boolean;
}

/** One function. */
export interface MethodRow extends FunctionInfo, Costs {
  /** pprof's flat%. */
  self_percent?: number;
  /** pprof's sum%: `self_percent` of this row and all above it. */
  sum_percent?: number;
}

/** A page of the method list. */
export interface MethodList {
  metric: string;
  rows: MethodRow[];
  /** Of all pages. */
  row_count: number;
}

/** A file, open or not. */
export interface DocumentParams {
  uri: string;
}

/** The tests of a file. */
export interface TestList {
  tests: Test[];
  /** Its entry points, such as `main`, which are profiled as tests are. */
  programs?: Test[];
}

/** Which test to profile: by name, or else by a line within it. */
export interface ProfileTestParams {
  uri: string;
  name?: string;
  /** From 1. */
  line?: number;
  /** A build folder or preset, remembered for the project. */
  build?: string;
  /** Ask again which build to use. */
  choose_build?: boolean;
  /** Record about one allocation in this many bytes, and estimate the rest. */
  sample_bytes?: number;
  start_paused?: boolean;
  /** This and the next five override `heaplight.toml`. */
  arguments?: string[];
  /** Each is `NAME=VALUE`. */
  environment?: string[];
  working_folder?: string;
  /** 0 for none. */
  timeout_ms?: number;
  build_flags?: string[];
  /** Run the test once unrecorded first, in the same process. */
  warm_up?: boolean;
  /** The names of classes to trace besides the project's own. */
  traced_types?: string[];
}

/** One run. */
export interface RunParams {
  run: string;
}

/** The daemon's runs. */
export interface RunList {
  /** Newest first. */
  runs: RunInfo[];
}

/** A stored profile. */
export interface OpenParams {
  /** An absolute path or an http or https URL: a run file, a pprof profile, folded stacks or Go's gctrace log. */
  path: string;
  /** The executable, for a profile whose frames have no names. */
  binary?: string;
}

/** What a build or a test printed. */
export interface Output {
  run: string;
  /** Any amount, not always whole lines. */
  text: string;
}

/** One source line. `self` is what it allocated itself, and `total` includes its calls. */
export interface LineRow extends FunctionInfo, Costs {
  /** The line's text, if the file can be read. */
  code?: string;
}

/** A page of the lines. */
export interface LineList {
  metric: string;
  rows: LineRow[];
  /** Of all pages. */
  row_count: number;
}

/** One type, with its value in each metric that the run knows. `self` and `total` are equal. */
export interface TypeRow extends Costs {
  key: string;
  /** `unknown` for all that has no known type. */
  name: string;
  /** Shortened. */
  label: string;
  kind?: TypeKind;
  /** May be empty. */
  module: string;
  alloc_space?: number;
  alloc_objects?: number;
  inuse_space?: number;
  inuse_objects?: number;
  peak_space?: number;
  temporary_objects?: number;
}

/** A page of the types. With a filter, it holds the types whose names match. */
export interface TypeList {
  metric: string;
  rows: TypeRow[];
  /** Of all pages. */
  row_count: number;
}

/** The sizes of one site's blocks, or with no more than the query, of all. */
export interface SizesParams extends ViewParams {
  /** The id of a node of the flame or the upright call tree. */
  path?: string[];
  /** Stacks that pass this line. */
  line?: SourceLine;
}

/** The blocks of one size class. */
export interface SizeRow {
  min_bytes: number;
  max_bytes: number;
  objects: number;
  bytes: number;
  /** Of the objects in all rows. */
  percent: number;
}

/** A histogram, from the smallest class that is used to the largest. */
export interface Sizes {
  rows: SizeRow[];
}

/** The curves are those of the whole run, whatever the query. */
export interface TimelineParams extends ViewParams {
  /** The part on screen. */
  from_ms?: number;
  to_ms?: number;
  /** About how many to return. Thinning keeps the highest and the lowest. */
  points?: number;
}

/** One curve. */
export interface Series {
  /** `live_bytes`, `live_objects`, `objects_change`, `rss_bytes`, or a runtime's own. */
  name: string;
  label: string;
  /** `bytes`, `count` or `percent`. */
  unit: string;
  /** Parallel to `times_ms`. Each holds until the next. */
  values: number[];
  /** Not drawn until the user asks for it. */
  is_hidden?: boolean;
}

/** A moment at which a control took effect. */
export interface TimelineMark {
  time_ms: number;
  control: string;
  /** Such as `Collection stopped`. */
  label: string;
}

/** A bar for a garbage collection, or for several that are too close to tell apart. */
export interface TimelineCollection {
  start_ms: number;
  end_ms: number;
  /** Of the first. */
  number: number;
  count: number;
  /** One of them was. */
  is_forced: boolean;
  /** Such as `Collection 4: 231 MB → 139 MB`. */
  label: string;
}

/** The heap over time. */
export interface Timeline {
  duration_ms: number;
  times_ms: number[];
  series: Series[];
  marks: TimelineMark[];
  /** The times that a query's range snaps to, besides 0. */
  epoch_ends_ms: number[];
  /** Those in the part on screen. */
  collections?: TimelineCollection[];
}

/** With a filter, the graph holds the stacks that match. */
export interface GraphParams extends ViewParams {
  /** At most this many functions; 80 if absent. */
  node_count?: number;
}

/** A function in the graph. */
export interface GraphNode extends FunctionInfo, Costs {
  /** Its `id` attribute in `dot`. */
  id: string;
}

/** The call graph, for Graphviz to lay out. */
export interface Graph {
  metric: string;
  /** Each node and edge has the class `heat0` to `heat9`, and the user's functions `user` too. */
  dot: string;
  nodes: GraphNode[];
  /** Functions left out as too small. */
  hidden_nodes: number;
}

/** A view of some functions: the one named, else those that match the filter, else the largest. */
export interface FunctionViewParams extends ViewParams {
  /** Its key, or its name. */
  function?: string;
  /** At most this many functions. */
  limit?: number;
}

/** A caller or callee. Its `total` is that of the calls between the two. */
export interface PeekCall extends FunctionInfo, Costs {
  percent_of_function: number;
  is_inlined: boolean;
}

/** A function with its neighbours. */
export interface PeekRow extends FunctionInfo, Costs {
  callers: PeekCall[];
  callees: PeekCall[];
}

/** pprof's peek. */
export interface Peek {
  metric: string;
  rows: PeekRow[];
  /** Without the limit. */
  row_count: number;
}

/** A line of source, or an instruction. */
export interface ListingLine {
  /** Empty if it could not be read. */
  text: string;
  source?: SourceLine;
  /** Of an instruction, in hexadecimal. */
  address?: string;
  self: number;
  total: number;
  /** `total` as a share of the whole profile. */
  percent: number;
  /** What the runner knows about the line, such as why a value escapes to the heap. */
  remarks?: string[];
}

/** One function's source or machine code. */
export interface ListingRow extends FunctionInfo, Costs {
  lines: ListingLine[];
  /** Why the text is missing, or may be wrong. */
  problem?: Note;
}

/** Costs beside the code. */
export interface Listing {
  metric: string;
  rows: ListingRow[];
  /** Without the limit. */
  row_count: number;
}

/** One of a running run's controls. */
export interface ControlParams {
  run: string;
  control: string;
}

/** What `heaplight diff --json` prints. */
export interface Diff {
  metric: string;
  totals: MetricTotal[];
  /** Why the two may not be comparable. */
  notes: Note[];
  /** The functions that changed, by the size of `self_change`. */
  rows: MethodRow[];
  /** The user's lines that changed, likewise. */
  lines: SummaryLine[];
}

/** A stored run of a test. */
export interface HistoryEntry {
  /** For `heaplight/open`. */
  path: string;
  start_unix_ms: number;
  result?: RunResult;
  totals: MetricTotal[];
  is_pinned: boolean;
}

/** The stored runs of a test. */
export interface History {
  /** Newest first. */
  entries: HistoryEntry[];
}

/** A finished run of a test. */
export interface PinParams extends RunParams {
  /** True if absent. */
  is_pinned?: boolean;
}

/** A test, and how to run it on each save. */
export interface WatchParams extends ProfileTestParams {
  /** If absent, the opposite of what it is. */
  is_watched?: boolean;
}

/** A test that runs again on save. */
export interface WatchedTest {
  test_id: string;
  uri: string;
  name: string;
  /** Such as `Queued`; absent while it waits for a save. */
  activity?: string;
  /** Its latest run with a profile. */
  run?: string;
  /** Why its last run had no profile. */
  error?: Note;
}

/** The watched tests. */
export interface WatchList {
  tests: WatchedTest[];
}

/** One test of many that were profiled together. */
export interface RankedTest {
  name: string;
  file: string;
  line: number;
  result?: RunResult;
  duration_ms?: number;
  /** Empty if it has no profile. */
  totals: MetricTotal[];
  /** Its run file. */
  path?: string;
  /** Why it has no profile. */
  error?: Note;
  overruns: Overrun[];
  /** Its few largest lines, or with a baseline those that grew most. */
  lines: SummaryLine[];
}

/** Tests by the bytes that they allocate. */
export interface Ranking {
  /** Largest first. */
  rows: RankedTest[];
}

/** A line as the editor has it now. */
export interface CursorParams {
  uri: string;
  /** From 1. */
  line: number;
  /** If absent, the newest run that knows the file. */
  run?: string;
  /** What the flame graph shows. */
  query?: Query;
}

/** Where a function is in the flame graph. */
export interface FunctionPlace extends FunctionInfo {
  run: string;
  /** The id of its widest node. */
  path: string[];
}

/** A node of the flame graph. */
export interface NodeParams extends ViewParams {
  /** Its id. */
  path: string[];
}

/** The lines that a node stands for, where they are now if the editor has changed the file. */
export interface NodeLines {
  /** Largest first. For a library's function, the user's lines that lead to it. */
  lines: SourceLine[];
}

/** A part of a garbage collection. */
export interface Phase {
  name: string;
  clock_ms?: number;
  cpu_ms?: number;
  /** A share of the phase before it that is not one. */
  is_part: boolean;
  /** The program stood still. */
  is_pause: boolean;
}

/** One garbage collection. What the runtime does not tell is absent. */
export interface CollectionRow {
  number: number;
  /** When it began. */
  time_ms: number;
  duration_ms?: number;
  /** How long the program stood still. */
  pause_ms?: number;
  /** Of all phases. */
  cpu_ms?: number;
  /** Bytes as it began. */
  heap_before?: number;
  /** Bytes as it ended. */
  heap_at_end?: number;
  /** Bytes that were live. */
  heap_after?: number;
  heap_goal?: number;
  /** The collector's share of the CPU since the program started. */
  cpu_percent?: number;
  phases: Phase[];
  processors?: number;
  is_forced?: boolean;
  /** The oldest that it looked at; 0 is the youngest. */
  generation?: number;
  /** With `survived_objects`, the recorded objects that were live as it began. */
  collected_objects?: number;
  collected_bytes?: number;
  /** Those of older generations count. */
  survived_objects?: number;
  survived_bytes?: number;
}

/** A moment at which the objects of each class were counted. */
export interface SnapshotInfo {
  /** From 1. */
  number: number;
  time_ms: number;
  /** Such as `Snapshot`, `Reset`, `GC` or `End`. */
  label: string;
  /** A collection came just before, so it holds no garbage. */
  is_collected: boolean;
}

/** Of the query, the filter applies to the names of classes, and the thread applies. */
export interface ClassesParams extends PageParams {
  /** The latest if absent. */
  snapshot?: number;
  /** Another snapshot, to compare with. */
  against?: number;
  /** `name` or a numeric field of a row; `bytes` if absent. */
  sort?: string;
  /** If absent, true for `name` alone. */
  ascending?: boolean;
}

/** One class in a snapshot. */
export interface ClassRow {
  /** As in the Types view. */
  key: string;
  name: string;
  /** Shortened. */
  label: string;
  /** Its library; may be empty. */
  module: string;
  /** Of live objects. */
  count: number;
  bytes: number;
  /** Since the last reset: all that was allocated if it is traced, otherwise the change in `count`. */
  accumulated_count: number;
  /** Likewise. */
  accumulated_bytes: number;
  /** Its allocations are recorded, with their stacks. */
  is_traced: boolean;
  /** From the snapshot `against`. */
  count_change?: number;
  bytes_change?: number;
}

/** A page of the class table. Its totals are those of all the rows that match. */
export interface ClassTable {
  /** All that the run has. */
  snapshots: SnapshotInfo[];
  /** The one that is shown; absent if there is none yet. */
  snapshot?: number;
  /** When its accumulators started, if not with the run. */
  reset_ms?: number;
  rows: ClassRow[];
  /** The number of classes. */
  row_count: number;
  count: number;
  bytes: number;
  count_change?: number;
  bytes_change?: number;
}

/** A class of a running program. */
export interface InstancesParams {
  run: string;
  /** Its key or name. */
  type: string;
  thread?: number;
  /** 100 if absent. */
  limit?: number;
}

/** An object, or a plain value. */
export interface Value {
  /** For `heaplight/instance`; absent if there is nothing in it to see. */
  id?: string;
  /** May be empty. */
  type: string;
  /** Such as `42`, `null` or the start of a string; may be empty. */
  text: string;
}

/** The first live objects of a class. */
export interface InstanceList {
  instances: Value[];
  /** Of all of them. */
  count: number;
}

/** An object of a running program. */
export interface InstanceParams {
  run: string;
  id: string;
}

/** A field or an element. */
export interface Member {
  /** Such as `next` or `[3]`. */
  name: string;
  value: Value;
}

/** An object that keeps the one before it alive. */
export interface Retainer {
  holder: Value;
  /** Its field or index that does so; may be empty. */
  through: string;
  /** Where that is declared, or else the holder's class. */
  source?: SourceLine;
}

/** One live object. */
export interface Instance {
  value: Value;
  /** Its own size. */
  bytes?: number;
  /** The first hundreds. */
  members: Member[];
  /** Of all of them. */
  member_count: number;
  /** From its nearest holder towards a root. */
  retaining_path: Retainer[];
  /** More than the path holds if that is cut short. */
  path_length: number;
  /** What keeps the last holder alive, such as `static fields table`; absent if nothing does. */
  root?: string;
}

/** A class of a running program. */
export interface TraceParams {
  run: string;
  /** Its key or name. */
  type: string;
  is_traced: boolean;
}

/** A running program. */
export interface AttachParams {
  /** The address of its VM service. */
  url: string;
  /** The names of classes to trace besides the project's own. */
  traced_types?: string[];
}

/** One type's share of some objects. */
export interface TypeSlice {
  /** Empty for all the types that have no slice of their own. */
  name: string;
  /** Shortened. */
  label: string;
  kind?: TypeKind;
  value: number;
  percent: number;
}

/** What one collection freed and left, by type, the largest first. */
export interface CollectionTypes {
  number: number;
  /** `bytes` or `count`, as the query's metric has it. */
  unit: string;
  collected: TypeSlice[];
  survived: TypeSlice[];
}

/** Of the query, the time range applies, and the metric's unit to the types. */
export interface CollectionsParams extends PageParams {
  /** A numeric field of a row; `number` if absent. */
  sort?: string;
  /** If absent, true for `number` alone. */
  ascending?: boolean;
  /** The number of the collection whose types to give; the first row if absent. */
  selected?: number;
}

/** The Collections view. Its totals are those of all rows. */
export interface CollectionList {
  rows: CollectionRow[];
  row_count: number;
  forced_count?: number;
  pause_ms?: number;
  longest_pause_ms?: number;
  cpu_ms?: number;
  /** Present if the sizes are rounded down to a multiple of it. */
  size_step?: number;
  /** Of the selected collection, if the run knows them. */
  types?: CollectionTypes;
}

/** A running service. */
export interface MonitorParams {
  /** Its address, or that of its `/debug/pprof` or heap profile. */
  url: string;
  /** The time between two profiles. */
  interval_ms?: number;
}

/** Run by `workspace/executeCommand`, with `params` as the only argument. */
export interface Commands {
  /** Builds and profiles one test, and replies when the run has ended. Cancelling it or its progress stops the run. */
  "heaplight.profileTest": { params: ProfileTestParams; result: RunInfo };
  /** Turns re-running on save on or off for a test, which is remembered. Turning it on runs the test. */
  "heaplight.watch": { params: WatchParams; result: WatchList };
  /** Turns re-running on save off for every test. */
  "heaplight.stopWatching": { params: undefined; result: WatchList };
  /** Makes a run the one that later runs of its test are compared with, or no longer. */
  "heaplight.pin": { params: PinParams; result: RunInfo };
  /** Profiles every test of a file or folder, and replies when all have ended. */
  "heaplight.profileAll": { params: DocumentParams; result: Ranking };
  /** Builds a file's tests, asks which of those that the framework lists to profile, and profiles it. */
  "heaplight.pickTest": { params: DocumentParams; result: RunInfo };
  /** Removes every hint, total and diagnostic from the source. The runs stay. */
  "heaplight.clearMarks": { params: undefined; result: RunList };
  /** Records a running program until that is stopped, which leaves the program running. Replies once it is reached. */
  "heaplight.attach": { params: AttachParams; result: RunInfo };
  /** Polls the heap profile of a service into a run, until that is stopped. Replies once the first has arrived. */
  "heaplight.monitor": { params: MonitorParams; result: RunInfo };
}

/** From a client to the daemon. */
export interface Requests {
  /** The tests in a file, unsaved text included. */
  "heaplight/tests": { params: DocumentParams; result: TestList };
  /** The runs that can be viewed. */
  "heaplight/runs": { params: undefined; result: RunList };
  /** Loads a profile. */
  "heaplight/open": { params: OpenParams; result: RunInfo };
  /** Asks a run to end and keeps its profile so far. A second request kills it. */
  "heaplight/stop": { params: RunParams; result: RunInfo };
  /** Totals and the lines to look at. */
  "heaplight/summary": { params: ViewParams; result: Summary };
  /** The flame graph. */
  "heaplight/flame": { params: FlameParams; result: Flame };
  /** The call tree. */
  "heaplight/tree": { params: TreeParams; result: Tree };
  /** The method list. */
  "heaplight/methods": { params: MethodsParams; result: MethodList };
  /** A function's back traces. */
  "heaplight/callers": { params: FunctionTreeParams; result: Tree };
  /** A function's merged callees. */
  "heaplight/callees": { params: FunctionTreeParams; result: Tree };
  /** Starts or stops collection, takes a snapshot, resets the accumulators, or collects garbage. */
  "heaplight/control": { params: ControlParams; result: RunInfo };
  /**
   * Processes, their modules and their functions, as a tree. A row opens when it is a process, or `expanded` names
   * it.
   */
  "heaplight/functions": { params: TreeParams; result: Tree };
  /** The source lines. */
  "heaplight/lines": { params: MethodsParams; result: LineList };
  /** The types. */
  "heaplight/types": { params: MethodsParams; result: TypeList };
  /** A histogram of block sizes. */
  "heaplight/sizes": { params: SizesParams; result: Sizes };
  /** The heap over time. */
  "heaplight/timeline": { params: TimelineParams; result: Timeline };
  /** The call graph. */
  "heaplight/graph": { params: GraphParams; result: Graph };
  /** Callers and callees side by side. */
  "heaplight/peek": { params: FunctionViewParams; result: Peek };
  /** Costs beside the source. */
  "heaplight/source": { params: FunctionViewParams; result: Listing };
  /** Costs beside the machine code. */
  "heaplight/disasm": { params: FunctionViewParams; result: Listing };
  /**
   * Builds a file's tests and asks their framework for them, which also finds those behind macros, and each value of
   * a parameterized one.
   */
  "heaplight/listTests": { params: DocumentParams; result: TestList };
  /** The stored runs of a run's test. */
  "heaplight/history": { params: RunParams; result: History };
  /** The tests that run again on save. */
  "heaplight/watched": { params: undefined; result: WatchList };
  /** Finds the function around a line in the flame graph. It is an error if the function allocated nothing. */
  "heaplight/locate": { params: CursorParams; result: FunctionPlace };
  /** The source lines of a node. */
  "heaplight/nodeLines": { params: NodeParams; result: NodeLines };
  /** The garbage collections. */
  "heaplight/collections": { params: CollectionsParams; result: CollectionList };
  /** The class table of a snapshot. */
  "heaplight/classes": { params: ClassesParams; result: ClassTable };
  /** Asks the running program for objects of a class. */
  "heaplight/instances": { params: InstancesParams; result: InstanceList };
  /** Asks the running program for an object's fields, and the path that keeps it alive. */
  "heaplight/instance": { params: InstanceParams; result: Instance };
  /** Starts or stops recording a class's allocations in the running program. */
  "heaplight/trace": { params: TraceParams; result: RunInfo };
}

/** From the daemon to a client. */
export interface Notifications {
  /** A run started, grew or ended. Pull the views that are on screen. */
  "heaplight/runUpdated": { params: RunInfo };
  /** Build and test output. */
  "heaplight/output": { params: Output };
  /** A test is watched, or no longer, or its activity changed. */
  "heaplight/watchedChanged": { params: WatchList };
}
