// The real daemon over its standard streams, as an editor with the panel talks to it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

import type { Calls } from "../../../editors/panel/host.js";
import type { Output, RunInfo } from "../../../protocol/generated/messages.js";
import { goBuildCache, tools } from "./tools.js";

export interface DaemonClient {
  request<Method extends keyof Calls>(
    method: Method,
    params: Calls[Method]["params"],
  ): Promise<Calls[Method]["result"]>;
  lenses(uri: string): Promise<unknown[]>;
  pid: number | undefined;
  onRunUpdated: (run: RunInfo) => void;
  /** All that builds and programs have written. */
  output: string;
  stop(): Promise<void>;
}

/** All that the daemon writes goes under `scratch`, which is its workspace too. */
export async function startDaemon(scratch: string): Promise<DaemonClient> {
  const env = {
    ...process.env,
    ...goBuildCache(),
    XDG_CACHE_HOME: join(scratch, ".cache"),
    XDG_STATE_HOME: join(scratch, ".state"),
  };
  const child = spawn(tools.heaplight.path, ["serve", "--stdio"], {
    cwd: scratch,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const client: DaemonClient = {
    request: (method, params) =>
      method.startsWith("heaplight.")
        ? connection.sendRequest("workspace/executeCommand", { command: method, arguments: [params] })
        : connection.sendRequest(method, params ?? {}),
    lenses: (uri) => connection.sendRequest("textDocument/codeLens", { textDocument: { uri } }),
    pid: child.pid,
    onRunUpdated: () => undefined,
    output: "",
    async stop() {
      child.stdin.end();
      await exit;
      connection.dispose();
    },
  };
  connection.onNotification("heaplight/runUpdated", (run: RunInfo) => client.onRunUpdated(run));
  connection.onNotification("heaplight/output", ({ text }: Output) => void (client.output += text));
  connection.listen();
  const rootUri = pathToFileURL(scratch).href;
  await connection.sendRequest("initialize", { rootUri, capabilities: {}, initializationOptions: { panel: true } });
  await connection.sendNotification("initialized", {});
  return client;
}
