// The messages between the extension and the page that shows the panel.

import type { SourceLine } from "../../../protocol/generated/messages.js";
import type { Calls, Notice, OpenMode } from "../../panel/host.js";

export type FromPage =
  | { kind: "ready" }
  | { kind: "request"; id: number; method: keyof Calls; params: Calls[keyof Calls]["params"] }
  | { kind: "cancel"; id: number }
  | { kind: "openSource"; source: SourceLine; mode: OpenMode }
  | { kind: "highlightLines"; lines: SourceLine[] };

export type ToPage =
  | { kind: "result"; id: number; result: unknown }
  | { kind: "error"; id: number; message: string }
  | { kind: "notice"; notice: Notice };
