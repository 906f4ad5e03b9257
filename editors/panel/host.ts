// All that the panel knows of the program that shows it. An editor implements this and calls `mountPanel`.

import type {
  Commands,
  CursorParams,
  Notifications,
  Query,
  Ranking,
  Requests,
  RunParams,
  SourceLine,
} from "../../protocol/generated/messages.js";

/** The daemon's requests and commands. A host sends a command as `workspace/executeCommand`. */
export type Calls = Requests & Commands;

/** The daemon's notices that a host passes on, and its own. */
export type Notice =
  | { method: "heaplight/runUpdated"; params: Notifications["heaplight/runUpdated"]["params"] }
  | { method: "heaplight/watchedChanged"; params: Notifications["heaplight/watchedChanged"]["params"] }
  /** The user asked the host for this run, as by opening its file. */
  | { method: "host/showRun"; params: RunParams }
  /** The user asked for the function around this line, in the flame graph. */
  | { method: "host/showFunction"; params: Pick<CursorParams, "uri" | "line"> }
  /** What `heaplight.profileAll` found. */
  | { method: "host/showRanking"; params: Ranking }
  /** A new daemon has replaced the old one, whose run ids mean nothing now. */
  | { method: "host/reconnected" };

export type ThemeKind = "light" | "dark" | "high-contrast" | "high-contrast-light";

/** The kind selects the defaults in styles/theme.css; a host's own style sheet may override any of them. */
export interface Theme {
  kind(): ThemeKind;
  onChange(listener: () => void): void;
}

/** `reveal` shows the line and leaves the keyboard in the panel; `focus` moves it to the line. */
export type OpenMode = "reveal" | "focus";

/** A parameter of a table that the user sets with a control. `sort` stands for `ascending` too. */
export type TableSetting = "sort" | "invert" | "fold_recursion" | "hide_below_percent" | "hot_path";

/** What a host without a daemon can answer. The panel hides every other control, and never sends its parameter. */
export interface Answers {
  /** The details ask about one `type`, or `within` one function, even if no view can be narrowed to it. */
  query: readonly (keyof Query)[];
  /** All if absent. A view whose request is missing is not offered. */
  requests?: readonly (keyof Requests)[];
  /** All if absent. `hot_path` stands for `expand_hot_path` and `show_hot_path`. */
  settings?: readonly TableSetting[];
}

export interface Host {
  /** Rejects with an `Error` whose message is for the user. `signal` says that the reply is no longer wanted. */
  request<Method extends keyof Calls>(
    method: Method,
    params: Calls[Method]["params"],
    signal?: AbortSignal,
  ): Promise<Calls[Method]["result"]>;
  /** Each listener hears every notice. */
  onNotification(listener: (notice: Notice) => void): void;
  /** The host tells the user if the file cannot be opened. Without this, the panel shows its own Source view. */
  openSource?(source: SourceLine, mode: OpenMode): void;
  /** Marks these lines, and no others, in the editors that show them. */
  highlightLines?(lines: SourceLine[]): void;
  theme: Theme;
  /** If false, the panel does not offer to run a test, to run it again or to stop it. */
  canRunTests?: boolean;
  /** If true, the page is that of one file, with no re-runs on save, history or ranking. */
  showsOneRun?: boolean;
  /** The metric to start with, in place of the one that the user last chose. */
  initialMetric?: string;
  /** The baseline to start with, as a query names it. A run of that id does not take the screen. */
  initialBaseline?: string;
  /** Absent if the host can answer everything. */
  answers?: Answers;
}
