// The tests that run again on save: an item in the status bar, and the list behind it.

import * as vscode from "vscode";

import type { WatchedTest, WatchList } from "../../../protocol/generated/messages.js";
import { printable } from "../../panel/text.js";
import type { Daemon } from "./daemon.js";
import type { PanelTab } from "./panel_tab.js";
import { withoutIcons } from "./plain_text.js";

interface Entry extends vscode.QuickPickItem {
  test?: WatchedTest;
}

export class WatchStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("heaplight.watched", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly daemon: Daemon,
    private readonly panel: PanelTab,
  ) {
    this.item.name = "Heaplight: Watched Tests";
    this.item.command = "heaplight.showWatched";
    const show = (list: WatchList) => this.show(list);
    const hide = () => this.show({ tests: [] });
    this.subscriptions = vscode.Disposable.from(
      this.item,
      daemon.onWatchedChanged(show),
      daemon.onConnected(() => void daemon.request("heaplight/watched", undefined).then(show, hide)),
      daemon.onDisconnected(hide),
    );
  }

  /** Picking a test shows its latest profile. */
  async showList(): Promise<void> {
    const { tests } = await this.daemon.request("heaplight/watched", undefined);
    if (tests.length === 0) {
      void vscode.window.showInformationMessage('No test is watched. Use "Toggle Re-run on Save" in one.');
      return;
    }
    const entries: Entry[] = [
      ...tests.map((test) => ({
        label: `${iconOf([test])} ${withoutIcons(test.name)}`,
        description: withoutIcons(stateOf(test)),
        detail: test.error && withoutIcons(test.error.cause),
        test,
      })),
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      { label: "$(debug-stop) Stop All" },
    ];
    const entry = await vscode.window.showQuickPick(entries, { title: "Tests That Re-run on Save" });
    if (!entry) return;
    if (!entry.test) await this.daemon.execute("heaplight.stopWatching", undefined);
    else if (entry.test.run !== undefined) this.panel.showRun(entry.test.run);
    else await vscode.window.showTextDocument(vscode.Uri.parse(entry.test.uri));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private show({ tests }: WatchList): void {
    void vscode.commands.executeCommand("setContext", "heaplight.isWatching", tests.length > 0);
    const hasFailed = tests.some(({ error, activity }) => error && !activity);
    this.item.text = `${iconOf(tests)} Watching ${tests.length} ${tests.length === 1 ? "test" : "tests"}`;
    this.item.tooltip = tests.map((test) => printable(`${test.name}: ${stateOf(test)}`)).join("\n");
    this.item.backgroundColor = hasFailed ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    if (tests.length > 0) this.item.show();
    else this.item.hide();
  }
}

function iconOf(tests: WatchedTest[]): string {
  if (tests.some(({ activity }) => activity)) return "$(sync~spin)";
  return tests.some(({ error }) => error) ? "$(error)" : "$(eye)";
}

function stateOf({ activity, error }: WatchedTest): string {
  return activity ?? (error ? "Its last run failed" : "Waiting for a save");
}
