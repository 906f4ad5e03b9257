// Runs in the page: a host that hands everything to the test in stage.ts.

import type { Host, Notice, ThemeKind } from "../../../editors/panel/host.js";
import { mountPanel } from "../../../editors/panel/panel.js";

declare global {
  interface Window {
    askTest: Host["request"];
    tellTestOfSource: Host["openSource"];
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

mountPanel(document.body, {
  request: (method, params) => window.askTest(method, params),
  onNotification: (listener) => (window.notifyPanel = listener),
  openSource: (source, mode) => window.tellTestOfSource(source, mode),
  theme: { kind: () => themeKind, onChange: (listener) => themeListeners.push(listener) },
});
