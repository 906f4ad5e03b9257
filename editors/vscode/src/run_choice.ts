// Which run to pin, and which folder's tests to profile.

import * as vscode from "vscode";

import type { RunInfo } from "../../../protocol/generated/messages.js";
import { formatMoment, measurerOf } from "../../panel/figures.js";
import { canBePinned } from "../../panel/run/status.js";
import type { Daemon } from "./daemon.js";
import { withoutIcons } from "./plain_text.js";

/** Undefined if the user picks none. */
export async function chooseRunToPin(daemon: Daemon): Promise<RunInfo | undefined> {
  const { runs } = await daemon.request("heaplight/runs", undefined);
  const items = runs.filter(canBePinned).map((run) => {
    const total = measurerOf(run, undefined)(run.totals[0]?.total);
    return {
      label: `${run.is_pinned ? "$(pinned)" : "$(blank)"} ${withoutIcons(run.title)}`,
      description: `Run ${run.run} · ${total} · ${formatMoment(run.start_unix_ms ?? 0)}`,
      run,
    };
  });
  if (items.length === 0) throw new Error("There is no run to pin. Profile a test first.");
  const placeHolder = "Select the run to compare later runs with, or a pinned one to unpin it";
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.run;
}

/** The workspace folder of the file being edited, or else the one that the user picks. */
export async function chooseProject(): Promise<vscode.Uri | undefined> {
  const { workspaceFolders: folders = [] } = vscode.workspace;
  if (folders.length === 0) throw new Error("No folder is open. Open the project's folder, and try again.");
  const file = vscode.window.activeTextEditor?.document.uri;
  const folder = folders.length === 1 ? folders[0] : file && vscode.workspace.getWorkspaceFolder(file);
  return (folder ?? (await vscode.window.showWorkspaceFolderPick()))?.uri;
}
