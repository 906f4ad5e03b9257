// Runs in the page: a host that hands everything to the test in stage.ts.

import type { Host, Notice, ThemeKind } from "../../../editors/panel/host.js";
import { mountPanel } from "../../../editors/panel/panel.js";

/** What a test's host lacks. */
export interface HostTraits extends Pick<Host, "canRunTests" | "initialMetric" | "answers"> {
  hasEditor?: boolean;
}

declare global {
  interface Window {
    /** Resolves to the result as JSON. */
    askTest: (method: string, params: unknown) => Promise<string>;
    tellTestOfSource: NonNullable<Host["openSource"]>;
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

const { hasEditor = true, ...traits } = window.hostTraits;

mountPanel(document.body, {
  ...traits,
  request: async (method, params) => JSON.parse(await window.askTest(method, params)) as never,
  onNotification: (listener) => (window.notifyPanel = listener),
  openSource: hasEditor ? (source, mode) => window.tellTestOfSource(source, mode) : undefined,
  theme: { kind: () => themeKind, onChange: (listener) => themeListeners.push(listener) },
});
