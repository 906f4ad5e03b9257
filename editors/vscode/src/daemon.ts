// The connection to `heaplight serve --stdio`: one daemon for the window, whatever its folders.

import { homedir } from "node:os";
import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import type { Output, ProfileTestParams, Requests, RunInfo } from "../../../protocol/generated/messages.js";
import { findBinary } from "./binary.js";
import { showError } from "./errors.js";
import { withoutIcons } from "./plain_text.js";

export const testDocuments = [{ scheme: "file", language: "cpp" }];

const profileCommand = "heaplight.profileTest";
/** More crashes than this in a row, each soon after the last, mean that restarting does not help. */
const restartLimit = 4;
const crashMemoryMs = 60_000;
const startPatienceMs = 30_000;

export class Daemon implements vscode.Disposable {
  private readonly runUpdated = new vscode.EventEmitter<RunInfo>();
  private readonly output = new vscode.EventEmitter<Output>();
  private readonly connected = new vscode.EventEmitter<void>();
  private readonly disconnected = new vscode.EventEmitter<void>();
  readonly onRunUpdated = this.runUpdated.event;
  readonly onOutput = this.output.event;
  /** A daemon is ready: the first, or one that replaces another. */
  readonly onConnected = this.connected.event;
  readonly onDisconnected = this.disconnected.event;
  private readonly log = vscode.window.createOutputChannel("Heaplight Daemon", { log: true });
  private client: Promise<lsp.LanguageClient> | undefined;
  private crashes = { count: 0, lastAt: 0 };

  /** `onLens` takes over the code lens's command, which would otherwise go to the daemon with files unsaved. */
  constructor(private readonly onLens: (params: ProfileTestParams) => Promise<unknown>) {}

  /** Starts the daemon unless it is running. After a failure, the next call tries again. */
  async start(): Promise<void> {
    await this.connect();
  }

  async restart(): Promise<void> {
    await this.stop();
    this.crashes.count = 0;
    await this.start();
  }

  async stop(): Promise<void> {
    const starting = this.client;
    this.client = undefined;
    try {
      await (await starting)?.dispose();
    } catch (error) {
      this.log.warn("The daemon did not shut down cleanly.", error);
    }
    this.disconnected.fire();
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"]> {
    return this.send(method, params ?? {}, token);
  }

  /** Resolves when the run has ended. */
  profileTest(params: ProfileTestParams, token?: vscode.CancellationToken): Promise<RunInfo> {
    return this.send(lsp.ExecuteCommandRequest.method, { command: profileCommand, arguments: [params] }, token);
  }

  dispose(): void {
    vscode.Disposable.from(this.runUpdated, this.output, this.connected, this.disconnected, this.log).dispose();
  }

  private async send<Result>(method: string, params: object, token?: vscode.CancellationToken): Promise<Result> {
    const client = await this.connect();
    try {
      return await (token
        ? client.sendRequest<Result>(method, params, token)
        : client.sendRequest<Result>(method, params));
    } catch (error) {
      if (!(error instanceof lsp.ResponseError)) throw error;
      if (error.code === lsp.LSPErrorCodes.RequestCancelled) throw new vscode.CancellationError();
      if (error.code !== lsp.ErrorCodes.PendingResponseRejected) throw error;
      throw new Error("The Heaplight daemon ended before it replied. Try again.", { cause: error });
    }
  }

  private connect(): Promise<lsp.LanguageClient> {
    this.client ??= this.launch().catch((error: unknown) => {
      this.client = undefined;
      throw error;
    });
    return this.client;
  }

  private async launch(): Promise<lsp.LanguageClient> {
    const command = findBinary(vscode.workspace.getConfiguration("heaplight").get("path", ""), {
      platform: process.platform,
      path: process.env.PATH ?? "",
      home: homedir(),
      workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
    });
    let isReady = false;
    const client = new QuietClient(
      "heaplight",
      "Heaplight",
      { command, args: ["serve", "--stdio"] },
      {
        documentSelector: testDocuments,
        initializationOptions: { panel: true },
        outputChannel: this.log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
          closed: () => {
            // A fresh client is started once this one has let go of its commands and providers.
            if (isReady) setImmediate(() => this.onCrash());
            return { action: lsp.CloseAction.DoNotRestart, handled: true };
          },
        },
        middleware: {
          executeCommand: (name, args, next) =>
            name === profileCommand ? this.onLens(args[0] as ProfileTestParams) : (next(name, args) as unknown),
        },
      },
    );
    client.onNotification("heaplight/runUpdated", (run: RunInfo) => this.runUpdated.fire(run));
    client.onNotification("heaplight/output", (output: Output) => this.output.fire(output));
    client.onRequest(lsp.ShowMessageRequest.type, askUser);
    if (!(await starts(client))) {
      const nextStep = 'See the "Heaplight Daemon" output, and check the setting "heaplight.path".';
      throw new Error(`${command} did not start as Heaplight's daemon. ${nextStep}`);
    }
    isReady = true;
    this.connected.fire();
    return client;
  }

  private onCrash(): void {
    this.client = undefined;
    this.disconnected.fire();
    const now = Date.now();
    this.crashes = { count: now - this.crashes.lastAt < crashMemoryMs ? this.crashes.count + 1 : 1, lastAt: now };
    if (this.crashes.count <= restartLimit) this.start().catch(showError);
    else
      showError(
        'The Heaplight daemon keeps crashing. See the "Heaplight Daemon" output, then run "Restart the Daemon".',
      );
  }
}

/** The wrong program may end at once, which the library does not always report, or never answer. */
async function starts(client: lsp.LanguageClient): Promise<boolean> {
  await Promise.race([Promise.allSettled([client.start()]), setTimeout(startPatienceMs, undefined, { ref: false })]);
  if (client.isRunning()) return true;
  // This ends the process even as it complains that the client is not running.
  await Promise.allSettled([client.dispose()]);
  return false;
}

/** Logs the library's errors instead of showing several for one failure; the extension shows one, with a next step. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The daemon's questions, such as which build to use, have answers too long and too many for a message's buttons. */
async function askUser(
  { message, actions = [] }: lsp.ShowMessageRequestParams,
  token: vscode.CancellationToken,
): Promise<lsp.MessageActionItem | null> {
  const items = actions.map((action) => ({ label: withoutIcons(action.title), action }));
  const options = { title: "Heaplight", placeHolder: message, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options, token))?.action ?? null;
}
