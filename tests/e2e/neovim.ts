// A real Neovim without a screen, driven by keys and asked through its own remote commands.

import assert from "node:assert/strict";
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";

import { eventually, patienceMs } from "../editors/support/eventually.js";
import { tools } from "../editors/support/tools.js";

export class Neovim {
  private constructor(
    private readonly child: ChildProcess,
    private readonly socket: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** All that it and its children write goes under `home`. */
  static async start(home: string, configuration: string, project: string): Promise<Neovim> {
    const socket = join(home, "nvim.socket");
    const env = {
      ...process.env,
      PATH: `${dirname(tools.heaplight.path)}${delimiter}${process.env.PATH ?? ""}`,
      XDG_CACHE_HOME: join(home, "cache"),
      XDG_CONFIG_HOME: join(home, "config"),
      XDG_DATA_HOME: join(home, "data"),
      XDG_STATE_HOME: join(home, "state"),
    };
    const options = ["--headless", "-n", "-u", configuration, "--listen", socket];
    const child = spawn(tools.neovim.path, options, { cwd: project, env, stdio: "ignore" });
    await eventually(() => {
      assert.ok(existsSync(socket), "Neovim does not listen.");
    });
    return new Neovim(child, socket, env);
  }

  async type(keys: string): Promise<void> {
    await this.remote("--remote-send", keys);
  }

  /** The value of a Lua expression. */
  async ask<Value>(lua: string): Promise<Value> {
    // Printed answers are cut off at about a kilobyte.
    const file = join(dirname(this.socket), "answer.json");
    await this.remote("--remote-expr", `writefile([json_encode(luaeval(${JSON.stringify(lua)}))], '${file}')`);
    return JSON.parse(readFileSync(file, "utf8")) as Value;
  }

  async stop(): Promise<void> {
    if (this.child.exitCode !== null) return;
    const exit = once(this.child, "exit");
    this.child.kill();
    await exit;
  }

  private async remote(...words: string[]): Promise<void> {
    const options = ["--clean", "--headless", "--server", this.socket, ...words];
    await promisify(execFile)(tools.neovim.path, options, { env: this.env, timeout: patienceMs });
  }
}
