// All that the panel knows of the program that shows it. An editor implements this and calls `mountPanel`.

import type { Commands, Notifications, Requests, RunParams, SourceLine } from "../../protocol/generated/messages.js";

/** The daemon's requests and commands. A host sends a command as `workspace/executeCommand`. */
export type Calls = Requests & Commands;

/** The daemon's notices that a host passes on, and two of its own. */
export type Notice =
  | { method: "heaplight/runUpdated"; params: Notifications["heaplight/runUpdated"]["params"] }
  /** The user asked the host for this run, as by opening its file. */
  | { method: "host/showRun"; params: RunParams }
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

export interface Host {
  /** Rejects with an `Error` whose message is for the user. `signal` says that the reply is no longer wanted. */
  request<Method extends keyof Calls>(
    method: Method,
    params: Calls[Method]["params"],
    signal?: AbortSignal,
  ): Promise<Calls[Method]["result"]>;
  onNotification(listener: (notice: Notice) => void): void;
  /** The host tells the user if the file cannot be opened. */
  openSource(source: SourceLine, mode: OpenMode): void;
  theme: Theme;
}
