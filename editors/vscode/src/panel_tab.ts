// The one editor tab that follows the window's runs.

import * as vscode from "vscode";

import type { RunInfo } from "../../../protocol/generated/messages.js";
import type { Notice } from "../../panel/host.js";
import { hasStacks, isActive } from "../../panel/run/status.js";
import type { Daemon } from "./daemon.js";
import { type PageContext, PanelPage } from "./panel_page.js";

export class PanelTab implements vscode.Disposable {
  private page: PanelPage | undefined;
  private readonly subscriptions: vscode.Disposable;
  /** Those that were started in this window, or that the user asked this tab for. */
  private readonly ownRuns = new Set<string>();
  /** What to show once the page has loaded. Of all else that it missed, the page asks the daemon. */
  private wanted: Notice | undefined;
  private isReady = false;

  constructor(
    daemon: Daemon,
    private readonly context: PageContext,
  ) {
    this.subscriptions = vscode.Disposable.from(
      daemon.onRunUpdated((run) => this.onRunUpdated(run)),
      daemon.onWatchedChanged((params) => this.page?.notify({ method: "heaplight/watchedChanged", params })),
      daemon.onConnected(() => {
        this.wanted = undefined;
        this.ownRuns.clear();
        this.page?.notify({ method: "host/reconnected" });
      }),
    );
  }

  get isVisible(): boolean {
    return this.page?.tab.visible ?? false;
  }

  /** Shows the panel beside the code, and leaves the keyboard where it is. */
  reveal(wanted?: Notice): void {
    const { tab } = (this.page ??= this.createPage());
    if (!tab.visible) {
      const columns = [tab.viewColumn, ...vscode.window.tabGroups.all.map((group) => group.viewColumn)];
      const codeColumn = vscode.window.activeTextEditor?.viewColumn;
      tab.reveal(columns.find((column) => column !== codeColumn) ?? vscode.ViewColumn.Beside, true);
    }
    this.wanted = wanted;
    this.showWanted();
  }

  showRun(run: string): void {
    this.ownRuns.add(run);
    this.reveal({ method: "host/showRun", params: { run } });
  }

  /** Shows the panel and gives it the keyboard. */
  focus(): void {
    this.reveal();
    this.page?.tab.reveal(undefined, false);
  }

  dispose(): void {
    this.page?.tab.dispose();
    this.subscriptions.dispose();
  }

  private createPage(): PanelPage {
    const tab = vscode.window.createWebviewPanel(
      "heaplight.panel",
      "Memory Profile",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { retainContextWhenHidden: true },
    );
    tab.onDidDispose(() => (this.page = undefined));
    this.isReady = false;
    return new PanelPage(tab, this.context, {
      showsOneRun: false,
      onReady: () => {
        this.isReady = true;
        this.showWanted();
      },
    });
  }

  private onRunUpdated(run: RunInfo): void {
    // A file that was opened in a tab of its own must not take this one over.
    const hasContent = run.totals.length > 0 || !hasStacks(run);
    const isFromFile = !isActive(run) && !run.is_rerun && !this.ownRuns.has(run.run) && hasContent;
    if (isActive(run)) this.ownRuns.add(run.run);
    if (!isFromFile) this.page?.notify({ method: "heaplight/runUpdated", params: run });
  }

  private showWanted(): void {
    if (!this.wanted || !this.isReady) return;
    this.page?.notify(this.wanted);
    this.wanted = undefined;
  }
}
