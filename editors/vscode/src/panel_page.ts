// The panel in one webview, and the extension's end of the bridge to it.

import { readFileSync } from "node:fs";

import * as vscode from "vscode";

import type { FromPage, ToPage } from "../../panel/bridge.js";
import type { Calls, Notice } from "../../panel/host.js";
import { messageOf } from "../../panel/text.js";
import type { FromWebview } from "../webview/main.js";
import { showError } from "./errors.js";
import type { LineHighlighter } from "./line_highlighter.js";
import type { SourceOpener } from "./source_opener.js";

export type Answer = (
  method: keyof Calls,
  params: Calls[keyof Calls]["params"],
  token: vscode.CancellationToken,
) => Promise<unknown>;

/** What every page of a window shares. */
export interface PageContext {
  extensionUri: vscode.Uri;
  sources: SourceOpener;
  highlighter: LineHighlighter;
  /** Passes a request on to the daemon. */
  answer: Answer;
}

interface PageOptions {
  showsOneRun: boolean;
  /** The page has loaded. Notices before then are lost. */
  onReady?: () => void;
}

/** Ends with its tab. */
export class PanelPage {
  private readonly requests = new Map<number, vscode.CancellationTokenSource>();

  constructor(
    readonly tab: vscode.WebviewPanel,
    private readonly context: PageContext,
    private readonly options: PageOptions,
  ) {
    const files = vscode.Uri.joinPath(context.extensionUri, "webview");
    tab.iconPath = vscode.Uri.joinPath(context.extensionUri, "icon.svg");
    tab.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [files] };
    tab.webview.html = pageFor(tab.webview, files, options);
    const listener = tab.webview.onDidReceiveMessage((message: FromWebview) => this.onMessage(message));
    tab.onDidDispose(() => {
      listener.dispose();
      context.highlighter.show([]);
      this.cancelRequests();
    });
  }

  notify(notice: Notice): void {
    this.post({ kind: "notice", notice });
  }

  private onMessage(message: FromWebview): void {
    switch (message.kind) {
      case "ready":
        // A tab that moves to another window loads again, and counts its requests from 1 again.
        this.cancelRequests();
        this.options.onReady?.();
        break;
      case "request":
        void this.answer(message);
        break;
      case "cancel":
        this.requests.get(message.id)?.cancel();
        break;
      case "openSource":
        this.context.sources.open(message.source, message.mode, this.tab.viewColumn).catch(showError);
        break;
      case "highlightLines":
        this.context.highlighter.show(message.lines);
        break;
    }
  }

  private async answer({ id, method, params }: Extract<FromPage, { kind: "request" }>): Promise<void> {
    const cancellation = new vscode.CancellationTokenSource();
    this.requests.set(id, cancellation);
    let reply: ToPage;
    try {
      reply = { kind: "result", id, result: await this.context.answer(method, params, cancellation.token) };
    } catch (error) {
      reply = { kind: "error", id, message: messageOf(error) };
    }
    cancellation.dispose();
    if (this.requests.get(id) !== cancellation) return;
    this.requests.delete(id);
    this.post(reply);
  }

  private cancelRequests(): void {
    for (const request of this.requests.values()) request.cancel();
    this.requests.clear();
  }

  private post(message: ToPage): void {
    void this.tab.webview.postMessage(message);
  }
}

function pageFor(webview: vscode.Webview, files: vscode.Uri, { showsOneRun }: PageOptions): string {
  return readFileSync(vscode.Uri.joinPath(files, "index.html").fsPath, "utf8")
    .replaceAll("{{nonce}}", crypto.randomUUID())
    .replaceAll("{{showsOneRun}}", String(showsOneRun))
    .replaceAll("{{origin}}", webview.cspSource)
    .replaceAll("{{folder}}", webview.asWebviewUri(files).toString());
}
