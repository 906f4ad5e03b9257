// The messages between an editor and the page that shows its panel, and the page's end of them.

import type { SourceLine } from "../../protocol/generated/messages.js";
import type { Calls, Host, Notice, OpenMode } from "./host.js";

export type FromPage =
  | { kind: "request"; id: number; method: keyof Calls; params: Calls[keyof Calls]["params"] }
  | { kind: "cancel"; id: number }
  | { kind: "openSource"; source: SourceLine; mode: OpenMode }
  | { kind: "highlightLines"; lines: SourceLine[] };

export type ToPage =
  | { kind: "result"; id: number; result: unknown }
  | { kind: "error"; id: number; message: string }
  | { kind: "notice"; notice: Notice };

/** Turns the panel's calls into messages, and the editor's messages into replies and notices. */
export class Bridge {
  readonly host: Pick<Host, "request" | "onNotification" | "openSource" | "highlightLines"> = {
    request: <Method extends keyof Calls>(method: Method, params: Calls[Method]["params"], signal?: AbortSignal) =>
      this.request(method, params, signal) as Promise<Calls[Method]["result"]>,
    onNotification: (listener) => this.listeners.push(listener),
    openSource: (source, mode) => this.post({ kind: "openSource", source, mode }),
    highlightLines: (lines) => this.post({ kind: "highlightLines", lines }),
  };
  private readonly replies = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
  private readonly listeners: ((notice: Notice) => void)[] = [];
  private lastId = 0;

  /** `post` must keep the messages in order. */
  constructor(private readonly post: (message: FromPage) => void) {}

  receive(message: ToPage): void {
    if (message.kind === "notice") {
      for (const listener of this.listeners) listener(message.notice);
      return;
    }
    const reply = this.replies.get(message.id);
    this.replies.delete(message.id);
    if (message.kind === "result") reply?.resolve(message.result);
    else reply?.reject(new Error(message.message));
  }

  /** For when the editor will never answer what it has been asked. */
  failRequests(message: string): void {
    for (const id of this.replies.keys()) this.receive({ kind: "error", id, message });
  }

  private request(method: keyof Calls, params: Calls[keyof Calls]["params"], signal?: AbortSignal): Promise<unknown> {
    const id = ++this.lastId;
    const reply = new Promise((resolve, reject) => this.replies.set(id, { resolve, reject }));
    signal?.addEventListener("abort", () => this.post({ kind: "cancel", id }));
    this.post({ kind: "request", id, method, params });
    return reply;
  }
}
