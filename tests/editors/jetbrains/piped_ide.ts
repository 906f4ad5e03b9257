// The plugin's plain Java and its daemon, in a process that a test drives as a user drives the IDE.

import assert from "node:assert/strict";
import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

import { bundleForJetBrains } from "../../../editors/jetbrains/page/bundle.js";
import type { Notice } from "../../../editors/panel/host.js";
import type { SourceLine } from "../../../protocol/generated/messages.js";
import { eventually } from "../support/eventually.js";
import { repository, tools } from "../support/tools.js";
import type { JavaTheme } from "./themes.js";

type Command =
  | ({ kind: "runAt" | "showInFlameGraph" } & SourceLine)
  | { kind: "setTheme"; theme: JavaTheme }
  | { kind: "cancelWork" | "killDaemon" };

interface Reports {
  address?: string;
  notice?: Notice;
  /** As `file:line mode`. */
  opened?: string;
  /** Each as `file:line`. */
  highlighted?: string[];
}

export class PipedIde {
  /** The latest of each kind. */
  readonly reports: Reports = {};
  private readonly exit: Promise<unknown>;

  private constructor(private readonly java: ChildProcessByStdio<Writable, Readable, null>) {
    this.exit = once(java, "exit");
    createInterface(java.stdout).on("line", (line) => Object.assign(this.reports, JSON.parse(line) as Reports));
  }

  /** Builds the plugin and its page. All that the daemon writes goes under `scratch`. */
  static async start(project: string, scratch: string): Promise<PipedIde> {
    execFileSync(join(repository, "scripts/java.sh"), ["build"], { stdio: "inherit" });
    const resources = join(scratch, "resources");
    await bundleForJetBrains(resources);
    const classes = ["classes", "test-classes"].map((folder) => join(repository, "build/jetbrains", folder));
    const classPath = [resources, ...classes, tools.gson.path].join(delimiter);
    const env = {
      ...process.env,
      LC_ALL: "C.UTF-8",
      HEAPLIGHT_BINARY: tools.heaplight.path,
      XDG_CACHE_HOME: join(scratch, "cache"),
      XDG_STATE_HOME: join(scratch, "state"),
    };
    const options = ["-XX:TieredStopAtLevel=1", "-cp", classPath, "heaplight.panel.PipedIde", project];
    const ide = new PipedIde(spawn(tools.java.path, options, { env, stdio: ["pipe", "pipe", "inherit"] }));
    await eventually(() => ide.address);
    return ide;
  }

  get address(): string {
    return this.reports.address ?? assert.fail("The server has not started.");
  }

  send(command: Command): void {
    this.java.stdin.write(`${JSON.stringify(command)}\n`);
  }

  async expect<What extends keyof Reports>(what: What, expected: Reports[What]): Promise<void> {
    await eventually(() => assert.deepEqual(this.reports[what], expected));
  }

  async closeProject(): Promise<void> {
    this.java.stdin.end();
    await this.exit;
  }
}
