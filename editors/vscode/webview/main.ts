// The panel's host inside a VS Code webview.

import { Bridge, type FromPage, type ToPage } from "../../panel/bridge.js";
import type { Theme, ThemeKind } from "../../panel/host.js";
import { mountPanel } from "../../panel/panel.js";

export type FromWebview = FromPage | { kind: "ready" };

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const extension = acquireVsCodeApi();
const bridge = new Bridge((message) => extension.postMessage(message));

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => bridge.receive(data));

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

// First, since the extension drops whatever was asked before it.
extension.postMessage({ kind: "ready" });
mountPanel(document.body, { ...bridge.host, theme, showsOneRun: document.body.dataset.showsOneRun === "true" });
