// The Dart server in lobby/, as its users reach it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { eventually } from "../support/eventually.js";
import { repository, tools } from "../support/tools.js";

export const lobbyProject = join(repository, "tests/editors/panel/lobby");
export const lobbyMain = "bin/lobby.dart";

/** Resolves to the number of sessions that it then holds. `host` admits them in another isolate. */
export type Lobby = (verb: "admit" | "keep" | "host", count: number) => Promise<number>;

const printed = (output: () => string, pattern: RegExp) =>
  eventually(() => pattern.exec(output())?.[1] ?? assert.fail(output()));

export async function reachLobby(output: () => string): Promise<Lobby> {
  const address = await printed(output, /The lobby is at (\S+)\n/);
  return async (verb, count) => Number(await (await fetch(`${address}/${verb}/${count}`)).text());
}

/** Runs the server without Heaplight, for as long as `use` takes. */
export async function withLobby(folder: string, use: (lobby: Lobby, service: string) => Promise<void>): Promise<void> {
  const flags = ["--profiler", "--enable-vm-service=0/127.0.0.1", "--no-dds"];
  const child = spawn(tools.dart.path, [...flags, lobbyMain], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(child, "exit");
  let output = "";
  child.stdout.on("data", (text: Buffer) => (output += text.toString()));
  try {
    await use(await reachLobby(() => output), await printed(() => output, /VM service is listening on (\S+)\n/));
  } finally {
    child.kill("SIGKILL");
    await exit;
  }
}
