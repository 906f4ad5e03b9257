// Shows a profile's file in a tab of its own, as a read-only editor.

import { basename, dirname } from "node:path";

import * as vscode from "vscode";

import type { Daemon } from "./daemon.js";
import { type Answer, type PageContext, PanelPage } from "./panel_page.js";
import { StoredRun } from "./stored_run.js";

/** The first opens its files at a click. The second only offers to, since other programs use its extensions too. */
export const profileEditors = ["heaplight.profile", "heaplight.possibleProfile"] as const;

/** A run under way keeps appending to its file. */
const quietMs = 500;

export function registerProfileEditors(daemon: Daemon, context: PageContext): vscode.Disposable {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument(uri) {
      if (uri.scheme !== "file") throw new Error("Heaplight opens only files on a disk. Save a copy, and open that.");
      return { uri, dispose: () => undefined };
    },
    resolveCustomEditor: ({ uri }, tab) => showFile(uri.fsPath, tab, daemon, context),
  };
  const options = { webviewOptions: { retainContextWhenHidden: true }, supportsMultipleEditorsPerDocument: true };
  return vscode.Disposable.from(
    ...profileEditors.map((name) => vscode.window.registerCustomEditorProvider(name, provider, options)),
  );
}

function showFile(path: string, tab: vscode.WebviewPanel, daemon: Daemon, context: PageContext): void {
  const stored = new StoredRun(path, (method, params) => daemon.request(method, params));
  // To this page, the daemon has one run.
  const answer: Answer = async (method, params, token) => {
    if (method === "heaplight/open") return stored.info();
    if (method === "heaplight/runs") return { runs: [await stored.info()] };
    if (!params || !("run" in params)) return context.answer(method, params, token);
    return stored.use((run) => context.answer(method, { ...params, run }, token));
  };
  const page = new PanelPage(tab, { ...context, answer }, { showsOneRun: true });

  const subscriptions = vscode.Disposable.from(
    daemon.onDisconnected(() => stored.forget()),
    onRewritten(path, () => {
      stored.forget();
      page.notify({ method: "host/reconnected" });
    }),
  );
  tab.onDidDispose(() => void subscriptions.dispose());
}

function onRewritten(path: string, listener: () => void): vscode.Disposable {
  // The name could hold a pattern's special characters.
  const folder = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(dirname(path), "*"));
  let timer: NodeJS.Timeout | undefined;
  const onWrite = (file: vscode.Uri) => {
    if (basename(file.fsPath) !== basename(path)) return;
    clearTimeout(timer);
    timer = setTimeout(listener, quietMs);
  };
  return vscode.Disposable.from(folder.onDidCreate(onWrite), folder.onDidChange(onWrite), folder, {
    dispose: () => clearTimeout(timer),
  });
}
