// A real VS Code server on loopback, with the packaged extension and with all its state in a scratch folder.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { fileURLToPath } from "node:url";

import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";

import { eventually } from "../editors/support/eventually.js";
import { goBuildCache, tools } from "../editors/support/tools.js";
import { kill, type Process, processesWith } from "./processes.js";

const quietSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "testing.automaticallyOpenPeekView": "never",
  "testing.automaticallyOpenTestResults": "neverOpen",
  "window.commandCenter": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export class CodeServer {
  private readonly environment: NodeJS.ProcessEnv;
  private readonly folders: string[];
  private settings: object = quietSettings;

  constructor(private readonly scratch: string) {
    this.environment = {
      ...process.env,
      ...goBuildCache(),
      // A packaged code-server may bring the version of Node that it needs.
      PATH: [dirname(tools.codeServer.path), process.env.PATH].join(delimiter),
      XDG_CACHE_HOME: join(scratch, "cache"),
      XDG_CONFIG_HOME: join(scratch, "config"),
      XDG_DATA_HOME: join(scratch, "data"),
      XDG_STATE_HOME: join(scratch, "state"),
      EXTENSIONS_GALLERY: "{}",
      // Otherwise extensions get the PATH of a login shell, which lacks the tools that ./dev installed.
      VSCODE_CLI: "1",
      // In VS Code's own terminal, code-server would otherwise talk to that window and not start.
      VSCODE_IPC_HOOK_CLI: undefined,
    };
    this.folders = ["--user-data-dir", join(scratch, "user"), "--extensions-dir", join(scratch, "extensions")];
  }

  /** The server and all that descends from it. */
  get processes(): Process[] {
    return processesWith(`XDG_STATE_HOME=${join(this.scratch, "state")}`);
  }

  get daemons(): Process[] {
    return this.processes.filter(({ command }) => command.includes("serve"));
  }

  /** Changes the user's settings, which a running workbench picks up. */
  configure(changes: object): void {
    this.settings = { ...this.settings, ...changes };
    // A remote window takes some settings only from the user's file, and paths only from the machine's.
    for (const folder of ["user/User", "user/Machine"].map((name) => join(this.scratch, name))) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "settings.json"), JSON.stringify(this.settings));
    }
  }

  /** Returns its address. */
  async start(): Promise<string> {
    const install = [tools.vsix.path, await this.packOtherController()].flatMap((path) => [
      "--install-extension",
      path,
    ]);
    await promisify(execFile)(tools.codeServer.path, [...this.folders, ...install], { env: this.environment });
    return this.listen(4);
  }

  async stop(): Promise<void> {
    await eventually(() => {
      const { processes } = this;
      for (const { pid } of processes) kill(pid);
      assert.deepEqual(processes, []);
    });
  }

  private async listen(attempts: number): Promise<string> {
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-workspace-trust", ...offline];
    const server = spawn(tools.codeServer.path, [...this.folders, ...options], {
      env: this.environment,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let log = "";
    let hasEnded = false;
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text: Buffer) => (log += text.toString()));
    server.on("close", () => (hasEnded = true));
    const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0];
    await eventually(() => assert.ok(address() ?? (hasEnded || log.includes("timed out")), `No address in:\n${log}`));
    // It gives its own child only seconds to start, which is too little on a busy machine.
    if (!address() && attempts > 1) return this.listen(attempts - 1);
    return address() ?? assert.fail(`No address in:\n${log}`);
  }

  private async packOtherController(): Promise<string> {
    const source = fileURLToPath(new URL("other_controller", import.meta.url));
    const cwd = join(this.scratch, "other_controller");
    const entryPoints = [join(source, "extension.ts")];
    buildSync({ entryPoints, outfile: join(cwd, "extension.cjs"), format: "cjs", platform: "node" });
    copyFileSync(join(source, "package.json"), join(cwd, "package.json"));
    writeFileSync(join(cwd, ".vscodeignore"), "");
    const packagePath = `${cwd}.vsix`;
    await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
    return packagePath;
  }
}
