// The commands of the manifest. None may have the name of one of the daemon's, which the client library registers.

import * as vscode from "vscode";

import type { ProfileTestParams } from "../../../protocol/generated/messages.js";
import type { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import type { PanelTab } from "./panel_tab.js";
import { profileEditors } from "./profile_editor.js";
import type { Profiler } from "./profiler.js";
import type { RunArguments } from "./run_arguments.js";
import { chooseProject, chooseRunToPin } from "./run_choice.js";
import { chooseListedTest, chooseTest, type Place, placeOfCursor } from "./test_choice.js";
import type { WatchStatus } from "./watch_status.js";

interface Parts {
  daemon: Daemon;
  profiler: Profiler;
  panel: PanelTab;
  watchStatus: WatchStatus;
  runArguments: RunArguments;
}

type Actions = Record<string, (...args: never[]) => unknown>;

export function registerCommands(parts: Parts): vscode.Disposable {
  const actions = { ...runningActions(parts), ...loopActions(parts), ...showingActions(parts) };
  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, act]) =>
      vscode.commands.registerCommand(name, async (...args: never[]) => {
        try {
          await act(...args);
        } catch (error) {
          showError(error);
        }
      }),
    ),
  );
}

/** A command for the test at a gutter's line, at the cursor, or from a list. */
function onTest(daemon: Daemon, act: (test: ProfileTestParams) => Promise<unknown>) {
  return async (place?: Place) => {
    const test = await chooseTest(daemon, place ?? placeOfCursor());
    if (test) await act(test);
  };
}

function cursor(): Place {
  const place = placeOfCursor();
  if (!place) throw new Error("This needs a source file. Put the cursor in one, and try again.");
  return place;
}

function runningActions({ daemon, profiler, runArguments }: Parts): Actions {
  const runAll = (uri: vscode.Uri | undefined) =>
    uri && profiler.execute("heaplight.profileAll", { uri: uri.toString() });
  return {
    "heaplight.run": onTest(daemon, (test) => profiler.profile(test)),
    "heaplight.chooseBuild": onTest(daemon, (test) => profiler.profile({ ...test, choose_build: true })),
    "heaplight.runWithArguments": onTest(daemon, async (test) => {
      if (await runArguments.ask(test)) await profiler.profile(test);
    }),
    "heaplight.runListed": async () => {
      const { uri } = cursor();
      const test = await chooseListedTest(uri, await profiler.listTests(uri));
      if (test) await profiler.profile(test);
    },
    "heaplight.runFile": (file?: vscode.Uri) => runAll(file ?? cursor().uri),
    "heaplight.runFolder": (folder?: vscode.Uri) => runAll(folder ?? vscode.Uri.joinPath(cursor().uri, "..")),
    "heaplight.runProject": async () => runAll(await chooseProject()),
    "heaplight.stop": () => profiler.stop(),
    "heaplight.restart": () => daemon.restart(),
  };
}

function loopActions({ daemon, profiler, watchStatus }: Parts): Actions {
  return {
    "heaplight.toggleWatch": onTest(daemon, (test) => profiler.execute("heaplight.watch", test)),
    "heaplight.showWatched": () => watchStatus.showList(),
    "heaplight.unwatchAll": () => daemon.execute("heaplight.stopWatching", undefined),
    "heaplight.togglePin": async () => {
      const run = await chooseRunToPin(daemon);
      if (run) await daemon.execute("heaplight.pin", { run: run.run, is_pinned: !run.is_pinned });
    },
    "heaplight.clear": () => daemon.execute("heaplight.clearMarks", undefined),
  };
}

function showingActions({ profiler, panel }: Parts): Actions {
  const last = { profile: "", service: "", app: "" };
  return {
    "heaplight.openRun": async (given?: vscode.Uri | string) => {
      const source = given ?? (await vscode.window.showOpenDialog({ title: "Open a Profile" }))?.[0];
      if (source === undefined) return;
      if (typeof source === "string") await profiler.open(source);
      else await profiler.open(source.scheme === "file" ? source.fsPath : source.toString(true));
    },
    "heaplight.openUrl": async () => {
      const url = await askForUrl("Open a Profile from a URL", "http://localhost:6060/debug/pprof/heap", last.profile);
      if (url) await profiler.open((last.profile = url));
    },
    "heaplight.openLog": async () => {
      const [file] = (await vscode.window.showOpenDialog({ title: "Open a Garbage Collector's Log" })) ?? [];
      if (file) await profiler.open(file.fsPath);
    },
    "heaplight.watchService": async (given?: string) => {
      const url = given ?? (await askForUrl("Watch a Running Service", "http://localhost:6060", last.service));
      if (url) await profiler.monitor((last.service = url));
    },
    "heaplight.attachToApp": async (given?: string) => {
      const title = "Attach to a Running Dart or Flutter App";
      const url = given ?? (await askForUrl(title, "http://127.0.0.1:8181/AbCdEf12345=/", last.app, vmService));
      if (url) await profiler.attach((last.app = url));
    },
    "heaplight.openFile": (file: vscode.Uri) =>
      vscode.commands.executeCommand("vscode.openWith", file, profileEditors[0]),
    "heaplight.showPanel": () => panel.focus(),
    "heaplight.showOutput": () => profiler.showOutput(),
    "heaplight.showInFlame": () => {
      const { uri, lineNumber } = cursor();
      panel.reveal({ method: "host/showFunction", params: { uri: uri.toString(), line: lineNumber } });
    },
  };
}

const webAddress = { pattern: /^https?:\/\/\S+$/i, advice: "Give an http or https address." };
/** The whole line that the VM prints will do, and so will a link to DevTools. */
const vmService = {
  pattern: /(http|ws)s?:\/\/\S/i,
  advice: "Give the address of the VM service, as the app prints it.",
};

async function askForUrl(
  title: string,
  placeHolder: string,
  value: string,
  { pattern, advice } = webAddress,
): Promise<string | undefined> {
  const url = await vscode.window.showInputBox({
    title,
    placeHolder,
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (pattern.test(text.trim()) ? undefined : advice),
  });
  return url?.trim();
}
