// Wires the extension's parts together and binds its commands.

import * as vscode from "vscode";

import type { ProfileTestParams, Requests } from "../../../protocol/generated/messages.js";
import { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import { Gutter } from "./gutter.js";
import type { PageContext } from "./panel_page.js";
import { PanelTab } from "./panel_tab.js";
import { profileEditors, registerProfileEditors } from "./profile_editor.js";
import { Profiler } from "./profiler.js";
import { SourceOpener } from "./source_opener.js";
import { chooseTest, type Place, placeOfCursor } from "./test_choice.js";

let running: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const daemon: Daemon = new Daemon((params) => profiler.profile(params).catch(showError));
  const pages: PageContext = {
    extensionUri: context.extensionUri,
    sources: new SourceOpener(),
    // A run is not tied to the page: closing the panel does not stop it.
    answer: (method, params, token) =>
      method === "heaplight.profileTest"
        ? profiler.profile(params as ProfileTestParams)
        : daemon.request(method as keyof Requests, params, token),
  };
  const panel = new PanelTab(daemon, pages);
  const profiler: Profiler = new Profiler(daemon, panel);
  running = daemon;

  const run = async (place: Place | undefined, chooseBuild?: boolean) => {
    const test = await chooseTest(daemon, place ?? placeOfCursor());
    if (test) await profiler.profile({ ...test, choose_build: chooseBuild });
  };
  const openRun = async (given: vscode.Uri | string | undefined) => {
    const source = given ?? (await vscode.window.showOpenDialog({ title: "Open a Profile" }))?.[0];
    if (source === undefined) return;
    if (typeof source === "string") await profiler.open(source);
    else await profiler.open(source.scheme === "file" ? source.fsPath : source.toString(true));
  };
  let lastUrl = "";
  const openUrl = async () => {
    const url = await askForUrl(lastUrl);
    if (url) await profiler.open((lastUrl = url));
  };

  context.subscriptions.push(
    new Gutter(daemon, profiler),
    profiler,
    panel,
    pages.sources,
    registerProfileEditors(daemon, pages),
    command("heaplight.run", (place?: Place) => run(place)),
    command("heaplight.chooseBuild", () => run(undefined, true)),
    command("heaplight.stop", () => profiler.stop()),
    command("heaplight.openRun", openRun),
    command("heaplight.openUrl", openUrl),
    command("heaplight.openFile", (file: vscode.Uri) =>
      vscode.commands.executeCommand("vscode.openWith", file, profileEditors[0]),
    ),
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

async function askForUrl(value: string): Promise<string | undefined> {
  const url = await vscode.window.showInputBox({
    title: "Open a Profile from a URL",
    placeHolder: "http://localhost:6060/debug/pprof/heap",
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (/^https?:\/\/\S+$/i.test(text.trim()) ? undefined : "Give an http or https address."),
  });
  return url?.trim();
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
