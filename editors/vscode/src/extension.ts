// Wires the extension's parts together.

import * as vscode from "vscode";

import type { Calls } from "../../panel/host.js";
import { registerCommands } from "./commands.js";
import { type CommandName, Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import { Gutter } from "./gutter.js";
import { LineHighlighter } from "./line_highlighter.js";
import type { PageContext } from "./panel_page.js";
import { PanelTab } from "./panel_tab.js";
import { registerProfileEditors } from "./profile_editor.js";
import { Profiler } from "./profiler.js";
import { RunArguments } from "./run_arguments.js";
import { SourceOpener } from "./source_opener.js";
import { WatchStatus } from "./watch_status.js";

let running: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const daemon: Daemon = new Daemon(context.extensionPath, (command, params) =>
    profiler.execute(command, params).catch(showError),
  );
  const pages: PageContext = {
    extensionUri: context.extensionUri,
    sources: new SourceOpener(),
    highlighter: new LineHighlighter(),
    // A command is not tied to the page: closing the panel does not stop a run.
    answer: (method, params, token) =>
      isCommand(method) ? profiler.execute(method, params as never) : daemon.request(method, params as never, token),
  };
  const panel = new PanelTab(daemon, pages);
  const runArguments = new RunArguments(context.workspaceState);
  const profiler: Profiler = new Profiler(daemon, panel, runArguments);
  const watchStatus = new WatchStatus(daemon, panel);
  running = daemon;

  context.subscriptions.push(
    new Gutter(daemon, profiler),
    profiler,
    panel,
    watchStatus,
    pages.sources,
    pages.highlighter,
    registerProfileEditors(daemon, pages),
    registerCommands({ daemon, profiler, panel, watchStatus, runArguments }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("heaplight.path")) daemon.restart().catch(showError);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => daemon.restart().catch(showError)),
  );
  // Any file starts the extension. Where Heaplight cannot run at all, that is said only once a command asks for it.
  if (process.platform === "linux") daemon.start().catch(showError);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
  running?.dispose();
}

function isCommand(method: keyof Calls): method is CommandName {
  return method.startsWith("heaplight.");
}
