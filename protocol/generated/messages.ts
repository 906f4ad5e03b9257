// Generated from protocol/schema.json by `npm run generate`. Do not edit.

/** How far a run has come. `error` means that there is no profile; `incomplete`, that its file was cut off. */
export type RunState = "preparing" | "running" | "finished" | "incomplete" | "cancelled" | "error";

/** How the test or program ended. Each of these has a profile. */
export type RunResult = "exited" | "passed" | "failed" | "skipped" | "crashed" | "stopped";

/** With `undercount`, allocations went unseen: totals are a lower bound and a zero means unknown. */
export type NoteLevel = "info" | "warning" | "undercount";

/** A column to sort by. `self` and `total` are those of the query's metric. */
export type SortColumn = "name" | "self" | "total" | "self_bytes" | "total_bytes" | "self_objects" | "total_objects";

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
}

/** What every view is asked. */
export interface Query {
  /** The run's default if absent. */
  metric?: string;
  /** Text to find in function names, whatever its case. */
  filter?: string;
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
}

/** Which run a view is of. */
export interface ViewParams {
  run: string;
  query?: Query;
}

/** A line of the user's code, charged with the library calls that it made. */
export interface SummaryLine extends FunctionInfo, Costs {}

/** What to read first. */
export interface Summary {
  totals: MetricTotal[];
  /** The lines with the most of the query's metric. */
  top_lines: SummaryLine[];
  /** The lines that left the most in use at the end. */
  in_use_lines: SummaryLine[];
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
  /** 1 for the zoomed node and its ancestors. */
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
}

/** A page of a tree, depth first, largest first. */
export interface Tree {
  metric: string;
  rows: TreeRow[];
  /** Of all pages. */
  row_count: number;
  /** The id of the first row's parent, so that each row's id follows from the page. */
  ancestors: string[];
}

/** With a filter, the list holds the functions that match. */
export interface MethodsParams extends PageParams {
  /** `self` if absent. */
  sort?: SortColumn;
  ascending?: boolean;
}

/** One function. */
export interface MethodRow extends FunctionInfo, Costs {}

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

/** A stored run. */
export interface OpenParams {
  /** An absolute path. */
  path: string;
}

/** What a build or a test printed. */
export interface Output {
  run: string;
  /** Any amount, not always whole lines. */
  text: string;
}

/** Run by `workspace/executeCommand`, with `params` as the only argument. */
export interface Commands {
  /** Builds and profiles one test, and replies when the run has ended. Cancelling it or its progress stops the run. */
  "heaplight.profileTest": { params: ProfileTestParams; result: RunInfo };
}

/** From a client to the daemon. */
export interface Requests {
  /** The tests in a file, unsaved text included. */
  "heaplight/tests": { params: DocumentParams; result: TestList };
  /** The runs that can be viewed. */
  "heaplight/runs": { params: undefined; result: RunList };
  /** Loads a run file. */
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
}

/** From the daemon to a client. */
export interface Notifications {
  /** A run started, grew or ended. Pull the views that are on screen. */
  "heaplight/runUpdated": { params: RunInfo };
  /** Build and test output. */
  "heaplight/output": { params: Output };
}
