// The tests in the editors on screen, kept up with the user's typing.

import * as vscode from "vscode";

import type { Test } from "../../../protocol/generated/messages.js";
import type { Daemon } from "./daemon.js";
import { sharedDocuments } from "./documents.js";

export interface TestFile {
  uri: vscode.Uri;
  /** Its entry points too. */
  tests: Test[];
}

const typingPauseMs = 250;

export class VisibleTests implements vscode.Disposable {
  /** Only those that have tests. */
  files: TestFile[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private isConnected = false;
  private pause: NodeJS.Timeout | undefined;
  private lastRefresh = 0;

  constructor(private readonly daemon: Daemon) {
    const onConnection = (isConnected: boolean) => {
      this.isConnected = isConnected;
      void this.refresh();
    };
    const onEdit = (document: vscode.TextDocument) => {
      if (!vscode.languages.match(sharedDocuments, document)) return;
      clearTimeout(this.pause);
      this.pause = setTimeout(() => void this.refresh(), typingPauseMs);
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      daemon.onConnected(() => onConnection(true)),
      daemon.onDisconnected(() => onConnection(false)),
      vscode.window.onDidChangeVisibleTextEditors(() => void this.refresh()),
      vscode.workspace.onDidOpenTextDocument(onEdit),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onEdit(document)),
    );
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    // Asking would start a daemon that is missing or keeps crashing, on every keystroke.
    if (!this.isConnected) return;
    const refresh = ++this.lastRefresh;
    const documents = [...new Set(vscode.window.visibleTextEditors.map((editor) => editor.document))];
    const replies = await Promise.allSettled(
      documents
        .filter((document) => vscode.languages.match(sharedDocuments, document))
        .map(({ uri }) => this.testsOf(uri)),
    );
    if (refresh !== this.lastRefresh) return;
    this.files = replies.flatMap((reply) =>
      reply.status === "fulfilled" && reply.value.tests.length ? reply.value : [],
    );
    this.changed.fire();
  }

  private async testsOf(uri: vscode.Uri): Promise<TestFile> {
    const { tests, programs = [] } = await this.daemon.request("heaplight/tests", { uri: uri.toString() });
    return { uri, tests: [...tests, ...programs] };
  }
}
