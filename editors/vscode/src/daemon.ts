// The connection to `heaplight serve --stdio`: one daemon for the window, whatever its folders.

import { homedir } from "node:os";
import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import type { Commands, Output, Requests, RunInfo, WatchList } from "../../../protocol/generated/messages.js";
import { findBinary } from "./binary.js";
import { isTooLongToShare, sharedDocuments } from "./documents.js";
import { showError } from "./errors.js";
import { withoutIcons } from "./plain_text.js";

export type CommandName = keyof Commands;
type OnCommand = (command: CommandName, params: Commands[CommandName]["params"]) => Promise<unknown>;

/** More crashes than this in a row, each soon after the last, mean that restarting does not help. */
const restartLimit = 4;
const crashMemoryMs = 60_000;
const startPatienceMs = 30_000;

export class Daemon implements vscode.Disposable {
  private readonly runUpdated = new vscode.EventEmitter<RunInfo>();
  private readonly output = new vscode.EventEmitter<Output>();
  private readonly watchedChanged = new vscode.EventEmitter<WatchList>();
  private readonly connected = new vscode.EventEmitter<void>();
  private readonly disconnected = new vscode.EventEmitter<void>();
  readonly onRunUpdated = this.runUpdated.event;
  readonly onOutput = this.output.event;
  readonly onWatchedChanged = this.watchedChanged.event;
  /** A daemon is ready: the first, or one that replaces another. */
  readonly onConnected = this.connected.event;
  readonly onDisconnected = this.disconnected.event;
  private readonly log = vscode.window.createOutputChannel("Heaplight Daemon", { log: true });
  private client: Promise<lsp.LanguageClient> | undefined;
  private crashes = { count: 0, lastAt: 0 };

  /** `onLens` takes over the commands of code lenses, which would otherwise go to the daemon with files unsaved. */
  constructor(
    private readonly extensionFolder: string,
    private readonly onLens: OnCommand,
  ) {}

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

  execute<Command extends CommandName>(
    command: Command,
    params: Commands[Command]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Commands[Command]["result"]> {
    return this.send(lsp.ExecuteCommandRequest.method, { command, arguments: [params ?? {}] }, token);
  }

  dispose(): void {
    const events = [this.runUpdated, this.output, this.watchedChanged, this.connected, this.disconnected];
    vscode.Disposable.from(...events, this.log).dispose();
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
    // A user can override the manifest's demand for trust, and the workspace's settings can name the program.
    const { isTrusted } = vscode.workspace;
    if (!isTrusted) throw new Error('Heaplight builds and runs code. Use "Manage Workspace Trust" to allow that here.');
    const command = findBinary(vscode.workspace.getConfiguration("heaplight").get("path", ""), {
      platform: process.platform,
      path: process.env.PATH ?? "",
      home: homedir(),
      extensionFolder: this.extensionFolder,
      workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
    });
    let isReady = false;
    const client = new QuietClient(
      "heaplight",
      "Heaplight",
      { command, args: ["serve", "--stdio"] },
      {
        documentSelector: sharedDocuments,
        initializationOptions: { panel: true, is_trusted: isTrusted },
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
          didOpen: async (document, next) => (isTooLongToShare(document) ? undefined : next(document)),
          didChange: async (change, next) => (isTooLongToShare(change.document) ? undefined : next(change)),
          executeCommand: (name, args) => this.onLens(name as CommandName, args[0] as never),
        },
      },
    );
    client.onNotification("heaplight/runUpdated", (run: RunInfo) => this.runUpdated.fire(run));
    client.onNotification("heaplight/output", (output: Output) => this.output.fire(output));
    client.onNotification("heaplight/watchedChanged", (list: WatchList) => this.watchedChanged.fire(list));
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
