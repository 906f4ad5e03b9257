// Runs in the page: a host that hands everything to the test in stage.ts.

import type { Host, Notice, ThemeKind } from "../../../editors/panel/host.js";
import { mountPanel } from "../../../editors/panel/panel.js";

/** What a test's host lacks. */
export interface HostTraits extends Pick<Host, "canRunTests" | "initialMetric" | "initialBaseline" | "answers"> {
  hasEditor?: boolean;
  highlightsLines?: boolean;
}

declare global {
  interface Window {
    /** Resolves to the result as JSON. */
    askTest: (method: string, params: unknown) => Promise<string>;
    tellTestOfSource: NonNullable<Host["openSource"]>;
    tellTestOfLines: NonNullable<Host["highlightLines"]>;
    hostTraits: HostTraits;
    notifyPanel: (notice: Notice) => void;
    setPanelTheme: (kind: ThemeKind) => void;
  }
}

let themeKind: ThemeKind = "light";
const themeListeners: (() => void)[] = [];

window.setPanelTheme = (kind) => {
  themeKind = kind;
  for (const listener of themeListeners) listener();
};

const listeners: ((notice: Notice) => void)[] = [];

window.notifyPanel = (notice) => {
  for (const listener of listeners) listener(notice);
};

const { hasEditor = true, highlightsLines = false, ...traits } = window.hostTraits;

mountPanel(document.body, {
  ...traits,
  request: async (method, params) => JSON.parse(await window.askTest(method, params)) as never,
  onNotification: (listener) => listeners.push(listener),
  highlightLines: highlightsLines ? (lines) => window.tellTestOfLines(lines) : undefined,
  openSource: hasEditor ? (source, mode) => window.tellTestOfSource(source, mode) : undefined,
  theme: { kind: () => themeKind, onChange: (listener) => themeListeners.push(listener) },
});
