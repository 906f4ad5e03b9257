// The panel's host inside a VS Code webview.

import type { Calls, Host, Notice, Theme, ThemeKind } from "../../panel/host.js";
import { mountPanel } from "../../panel/panel.js";
import type { FromPage, ToPage } from "./bridge.js";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const extension = acquireVsCodeApi();
const replies = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
const listeners: ((notice: Notice) => void)[] = [];
let lastId = 0;

window.addEventListener("message", ({ data: message }: MessageEvent<ToPage>) => {
  if (message.kind === "notice") {
    for (const listener of listeners) listener(message.notice);
    return;
  }
  const reply = replies.get(message.id);
  replies.delete(message.id);
  if (message.kind === "result") reply?.resolve(message.result);
  else reply?.reject(new Error(message.message));
});

const themeKinds: Record<string, ThemeKind> = {
  "vscode-dark": "dark",
  "vscode-high-contrast": "high-contrast",
  "vscode-high-contrast-light": "high-contrast-light",
};

const theme: Theme = {
  kind: () => themeKinds[document.body.dataset.vscodeThemeKind ?? ""] ?? "light",
  onChange(listener) {
    // VS Code writes a theme's colours on the root element, and its kind on the body.
    const observer = new MutationObserver(listener);
    observer.observe(document.documentElement, { attributeFilter: ["style"] });
    observer.observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
  },
};

const host: Host = {
  request<Method extends keyof Calls>(method: Method, params: Calls[Method]["params"], signal?: AbortSignal) {
    const id = ++lastId;
    signal?.addEventListener("abort", () => extension.postMessage({ kind: "cancel", id }));
    extension.postMessage({ kind: "request", id, method, params });
    const reply = new Promise<unknown>((resolve, reject) => replies.set(id, { resolve, reject }));
    return reply as Promise<Calls[Method]["result"]>;
  },
  onNotification: (listener) => listeners.push(listener),
  openSource: (source, mode) => extension.postMessage({ kind: "openSource", source, mode }),
  highlightLines: (lines) => extension.postMessage({ kind: "highlightLines", lines }),
  showsOneRun: document.body.dataset.showsOneRun === "true",
  theme,
};

// First, since the extension drops whatever was asked before it.
extension.postMessage({ kind: "ready" });
mountPanel(document.body, host);
