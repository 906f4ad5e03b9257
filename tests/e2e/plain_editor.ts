// The least that an LSP editor does: it opens and saves files, runs commands and asks for hints.

import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";

import type { Calls } from "../../editors/panel/host.js";
import { tools } from "../editors/support/tools.js";

const capabilities = {
  workspace: { inlayHint: { refreshSupport: true }, codeLens: { refreshSupport: true } },
  textDocument: { inlayHint: {} },
};

export class PlainEditor {
  private readonly child: ChildProcess;
  private readonly exit: Promise<unknown>;
  private readonly connection: MessageConnection;
  private readonly events = new EventEmitter();
  private readonly versions = new Map<string, number>();

  private constructor(
    private readonly project: string,
    env: NodeJS.ProcessEnv,
  ) {
    const child = spawn(tools.heaplight.path, ["serve", "--stdio"], {
      cwd: project,
      env: { ...process.env, ...env },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.child = child;
    this.exit = once(child, "exit");
    child.stdin.on("error", () => undefined);
    this.connection = createMessageConnection(
      new StreamMessageReader(child.stdout),
      new StreamMessageWriter(child.stdin),
    );
    this.connection.onRequest((method: string) => {
      this.events.emit(method);
      return null;
    });
    this.connection.listen();
  }

  static async start(project: string, env: NodeJS.ProcessEnv): Promise<PlainEditor> {
    const editor = new PlainEditor(project, env);
    await editor.connection.sendRequest("initialize", { rootUri: editor.uri(""), capabilities });
    await editor.connection.sendNotification("initialized", {});
    return editor;
  }

  uri(file: string): string {
    return pathToFileURL(join(this.project, file)).href;
  }

  read(file: string): string {
    return readFileSync(join(this.project, file), "utf8");
  }

  call<Method extends keyof Calls>(method: Method, params: Calls[Method]["params"]): Promise<Calls[Method]["result"]> {
    return method.startsWith("heaplight.")
      ? this.connection.sendRequest("workspace/executeCommand", { command: method, arguments: [params] })
      : this.connection.sendRequest(method, params ?? {});
  }

  /** Changes the text in the editor alone. */
  async edit(file: string, text: string): Promise<void> {
    const uri = this.uri(file);
    const version = (this.versions.get(file) ?? 0) + 1;
    this.versions.set(file, version);
    await (version === 1
      ? this.connection.sendNotification("textDocument/didOpen", { textDocument: { uri, version, text } })
      : this.connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        }));
  }

  async save(file: string, text: string): Promise<void> {
    await this.edit(file, text);
    writeFileSync(join(this.project, file), text);
    await this.connection.sendNotification("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  /** Their labels, by line from 1. */
  async hints(file: string): Promise<Map<number, string>> {
    const range = { start: { line: 0, character: 0 }, end: { line: 100_000, character: 0 } };
    const hints = await this.connection.sendRequest<{ position: { line: number }; label: string }[]>(
      "textDocument/inlayHint",
      { textDocument: { uri: this.uri(file) }, range },
    );
    return new Map(hints.map((hint) => [hint.position.line + 1, hint.label]));
  }

  /** Resolves when the daemon next says that the hints have changed. */
  async hintsChange(): Promise<void> {
    await once(this.events, "workspace/inlayHint/refresh");
  }

  /** Goes without a word, as a killed editor does, and waits for the daemon to follow. */
  async vanish(): Promise<void> {
    this.connection.dispose();
    this.child.stdin?.destroy();
    this.child.stdout?.destroy();
    await this.exit;
  }

  /** For when the daemon is killed along with its editor. */
  async killDaemon(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.vanish();
  }
}
