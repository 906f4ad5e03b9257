// Wires the extension's parts together and binds its commands.

import * as vscode from "vscode";

import { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import { Gutter } from "./gutter.js";
import { PanelTab } from "./panel_tab.js";
import { Profiler } from "./profiler.js";
import { chooseTest, type Place, placeOfCursor } from "./test_choice.js";

let running: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const daemon: Daemon = new Daemon((params) => profiler.profile(params).catch(showError));
  const panel = new PanelTab(context.extensionUri, daemon, (params) => profiler.profile(params));
  const profiler: Profiler = new Profiler(daemon, panel);
  running = daemon;

  const run = async (place: Place | undefined, chooseBuild?: boolean) => {
    const test = await chooseTest(daemon, place ?? placeOfCursor());
    if (test) await profiler.profile({ ...test, choose_build: chooseBuild });
  };
  const openRun = async (given: vscode.Uri | undefined) => {
    const file = given ?? (await vscode.window.showOpenDialog({ title: "Open a Run File" }))?.[0];
    if (file) await profiler.openRunFile(file);
  };

  context.subscriptions.push(
    new Gutter(daemon, profiler),
    profiler,
    panel,
    command("heaplight.run", (place?: Place) => run(place)),
    command("heaplight.chooseBuild", () => run(undefined, true)),
    command("heaplight.stop", () => profiler.stop()),
    command("heaplight.openRun", openRun),
    command("heaplight.showPanel", () => panel.focus()),
    command("heaplight.showOutput", () => profiler.showOutput()),
    command("heaplight.restart", () => daemon.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("heaplight.path")) daemon.restart().catch(showError);
    }),
  );
  daemon.start().catch(showError);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
  running?.dispose();
}

function command(name: string, act: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (...args: never[]) => {
    try {
      await act(...args);
    } catch (error) {
      showError(error);
    }
  });
}
