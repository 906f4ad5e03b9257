// The editor tab that holds the panel, and the extension's end of the bridge to it.

import * as vscode from "vscode";

import type { ProfileTestParams, RunInfo } from "../../../protocol/generated/messages.js";
import type { Notice } from "../../panel/host.js";
import { messageOf } from "../../panel/text.js";
import type { FromPage, ToPage } from "../webview/bridge.js";
import type { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import { SourceOpener } from "./source_opener.js";

export class PanelTab implements vscode.Disposable {
  private tab: vscode.WebviewPanel | undefined;
  private readonly requests = new Map<number, vscode.CancellationTokenSource>();
  private readonly sources = new SourceOpener();
  private readonly subscriptions: vscode.Disposable;
  /** The run to show once the page has loaded. Of all else that it missed, the page asks the daemon. */
  private wantedRun: string | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly daemon: Daemon,
    private readonly profile: (params: ProfileTestParams) => Promise<RunInfo>,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.sources,
      daemon.onRunUpdated((params) => this.notify({ method: "heaplight/runUpdated", params })),
      daemon.onConnected(() => {
        this.wantedRun = undefined;
        this.notify({ method: "host/reconnected" });
      }),
    );
  }

  get isVisible(): boolean {
    return this.tab?.visible ?? false;
  }

  /** Shows the panel beside the code, and leaves the keyboard where it is. */
  reveal(run?: string): void {
    this.tab ??= this.createTab();
    if (!this.tab.visible) {
      const columns = [this.tab.viewColumn, ...vscode.window.tabGroups.all.map((group) => group.viewColumn)];
      const codeColumn = vscode.window.activeTextEditor?.viewColumn;
      this.tab.reveal(columns.find((column) => column !== codeColumn) ?? vscode.ViewColumn.Beside, true);
    }
    this.wantedRun = run;
    this.showWantedRun();
  }

  /** Shows the panel and gives it the keyboard. */
  focus(): void {
    this.reveal();
    this.tab?.reveal(undefined, false);
  }

  dispose(): void {
    this.tab?.dispose();
    this.subscriptions.dispose();
  }

  private createTab(): vscode.WebviewPanel {
    const files = vscode.Uri.joinPath(this.extensionUri, "webview");
    const tab = vscode.window.createWebviewPanel(
      "heaplight.panel",
      "Memory Profile",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [files], retainContextWhenHidden: true },
    );
    tab.iconPath = vscode.Uri.joinPath(this.extensionUri, "icon.svg");
    tab.webview.html = pageFor(tab.webview, files);
    const listener = tab.webview.onDidReceiveMessage((message: FromPage) => this.onMessage(message));
    tab.onDidDispose(() => {
      listener.dispose();
      this.tab = undefined;
      this.cancelRequests();
    });
    return tab;
  }

  private onMessage(message: FromPage): void {
    switch (message.kind) {
      case "ready":
        this.showWantedRun();
        break;
      case "request":
        void this.answer(message);
        break;
      case "cancel":
        this.requests.get(message.id)?.cancel();
        break;
      case "openSource":
        this.sources.open(message.source, message.mode, this.tab?.viewColumn).catch(showError);
        break;
    }
  }

  private async answer({ id, method, params }: Extract<FromPage, { kind: "request" }>): Promise<void> {
    const cancellation = new vscode.CancellationTokenSource();
    this.requests.set(id, cancellation);
    let reply: ToPage;
    try {
      // A run is not tied to the page: closing the panel does not stop it.
      const result = await (method === "heaplight.profileTest"
        ? this.profile(params as ProfileTestParams)
        : this.daemon.request(method, params, cancellation.token));
      reply = { kind: "result", id, result };
    } catch (error) {
      reply = { kind: "error", id, message: messageOf(error) };
    }
    cancellation.dispose();
    // A page opened since then counts its requests from 1 again, and must not get this reply.
    if (this.requests.get(id) !== cancellation) return;
    this.requests.delete(id);
    this.post(reply);
  }

  private cancelRequests(): void {
    for (const request of this.requests.values()) request.cancel();
    this.requests.clear();
  }

  private showWantedRun(): void {
    if (this.wantedRun !== undefined) this.notify({ method: "host/showRun", params: { run: this.wantedRun } });
  }

  private notify(notice: Notice): void {
    this.post({ kind: "notice", notice });
  }

  private post(message: ToPage): void {
    void this.tab?.webview.postMessage(message);
  }
}

function pageFor(webview: vscode.Webview, files: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(files, name)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Memory Profile</title>
    <link rel="stylesheet" href="${address("style.css")}">
  </head>
  <body data-vscode-context='{"preventDefaultContextMenuItems": true}'>
    <script nonce="${nonce}" src="${address("main.js")}"></script>
  </body>
</html>`;
}
