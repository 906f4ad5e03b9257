// The real binary, installed in a scratch folder beside a panel that is bundled from the present sources.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { bundleForBrowser } from "../../../editors/browser/bundle.js";
import { eventually } from "../support/eventually.js";
import { tools } from "../support/tools.js";

export interface Outcome {
  status: number | null;
  output: string;
  errors: string;
}

export interface Started {
  process: ChildProcess;
  /** What it has written so far, and once `ended` resolves, its status. */
  outcome: Outcome;
  ended: Promise<Outcome>;
}

export interface Server extends Started {
  url: URL;
}

export class Installation {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-web-")));
  private readonly binary = join(this.folder, "bin/heaplight");
  private readonly started: Started[] = [];

  constructor() {
    mkdirSync(join(this.folder, "bin"));
    copyFileSync(tools.heaplight.path, this.binary);
  }

  static async withPanel(): Promise<Installation> {
    const installation = new Installation();
    await bundleForBrowser(installation.folder);
    return installation;
  }

  /** Returns its path. */
  write(name: string, text: string, mode = 0o644): string {
    const path = join(this.folder, name);
    writeFileSync(path, text, { mode });
    return path;
  }

  /** No test may open a real browser, so `PATH` is empty. */
  start(args: string[], variables: NodeJS.ProcessEnv = {}): Started {
    const env = { HOME: this.folder, PATH: "/nonexistent", ...variables };
    const child = spawn(this.binary, args, { cwd: this.folder, env, stdio: ["ignore", "pipe", "pipe"] });
    const outcome: Outcome = { status: null, output: "", errors: "" };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (outcome.output += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (outcome.errors += text));
    const ended = once(child, "close").then(() => Object.assign(outcome, { status: child.exitCode }));
    const started = { process: child, outcome, ended };
    this.started.push(started);
    return started;
  }

  run(...args: string[]): Promise<Outcome> {
    return this.start(args).ended;
  }

  async view(args: string[], variables?: NodeJS.ProcessEnv): Promise<Server> {
    const started = this.start(["view", ...args], variables);
    const { outcome } = started;
    await eventually(() => assert.ok(outcome.output.endsWith("\n") || outcome.status !== null));
    assert.equal(outcome.status, null, outcome.errors);
    return { ...started, url: new URL(outcome.output) };
  }

  /** Returns the page's path. */
  async exportHtml(source: string, ...args: string[]): Promise<string> {
    const path = `${source}.html`;
    const { status, errors } = await this.run("export", source, "--format", "html", "-o", path, ...args);
    assert.equal(status, 0, errors);
    return path;
  }

  async remove(): Promise<void> {
    for (const { process } of this.started) process.kill("SIGKILL");
    await Promise.all(this.started.map(({ ended }) => ended));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Presses Ctrl-C. */
export function interrupt(started: Started): Promise<Outcome> {
  started.process.kill("SIGINT");
  return started.ended;
}
