// Starts and stops runs, and shows their progress: the panel, the output channel and errors.

import { stripVTControlCharacters } from "node:util";

import * as vscode from "vscode";

import type { Commands, ProfileTestParams, RunInfo, Test } from "../../../protocol/generated/messages.js";
import { isActive } from "../../panel/run/status.js";
import type { CommandName, Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import type { PanelTab } from "./panel_tab.js";
import type { RunArguments } from "./run_arguments.js";

type Handlers = { [Command in CommandName]?: (params: Commands[Command]["params"]) => Promise<unknown> };

export class Profiler implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("Heaplight");
  /** The runs under way. */
  private readonly active = new Map<string, { hasOutput: boolean }>();
  private readonly subscriptions: vscode.Disposable;
  /** The commands that build, and so need more than passing on. */
  private readonly handlers: Handlers = {
    "heaplight.profileTest": (params) => this.profile(params),
    "heaplight.watch": async (params) => {
      if (params.is_watched !== false) await saveFiles();
      return this.daemon.execute("heaplight.watch", this.withSettings(params));
    },
    "heaplight.pickTest": async (params) => {
      await saveFiles();
      return this.daemon.execute("heaplight.pickTest", params);
    },
    "heaplight.profileAll": async (params) => {
      await saveFiles();
      const ranking = await withProgress("Profiling all tests", (token) =>
        this.daemon.execute("heaplight.profileAll", params, token),
      );
      this.panel.reveal({ method: "host/showRanking", params: ranking });
      return ranking;
    },
  };

  constructor(
    private readonly daemon: Daemon,
    private readonly panel: PanelTab,
    private readonly runArguments: RunArguments,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.output,
      daemon.onRunUpdated((run) => this.onRunUpdated(run)),
      daemon.onOutput(({ run, text }) => {
        const progress = this.active.get(run);
        if (progress) progress.hasOutput = true;
        this.output.append(stripVTControlCharacters(text));
      }),
      daemon.onDisconnected(() => {
        this.active.clear();
        this.publishActivity();
      }),
    );
  }

  /** One of the daemon's commands, from a code lens, the panel or the palette. */
  execute<Command extends CommandName>(command: Command, params: Commands[Command]["params"]): Promise<unknown> {
    return this.handlers[command]?.(params) ?? this.daemon.execute(command, params);
  }

  /** Resolves when the run has ended. */
  async profile(params: ProfileTestParams, token?: vscode.CancellationToken): Promise<RunInfo> {
    await saveFiles();
    const run = await this.daemon.execute("heaplight.profileTest", this.withSettings(params), token);
    if (run.error && !this.panel.isVisible) showError(`${run.error.cause} ${run.error.next_step}`);
    return run;
  }

  /** Builds the file's tests, and asks their framework. */
  async listTests(file: vscode.Uri): Promise<Test[]> {
    await saveFiles();
    const { tests } = await withProgress("Building the tests, to list them", (token) =>
      this.daemon.request("heaplight/listTests", { uri: file.toString() }, token),
    );
    return tests;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.active.keys()].map((run) => this.daemon.request("heaplight/stop", { run })));
  }

  /** `path` may be a URL, whose server may take long or never answer. */
  async open(path: string): Promise<void> {
    const { run } = await withProgress("Opening the profile", (token) =>
      this.daemon.request("heaplight/open", { path }, token),
    );
    this.panel.showRun(run);
  }

  /** Resolves once the service's first profile is here. The run goes on until it is stopped. */
  async monitor(url: string): Promise<void> {
    const run = await withProgress("Reaching the service", (token) =>
      this.daemon.execute("heaplight.monitor", { url }, token),
    );
    this.panel.showRun(run.run);
  }

  /** Resolves once the program is reached. The run goes on until it is stopped, which leaves the program running. */
  async attach(url: string): Promise<void> {
    const run = await withProgress("Reaching the app", (token) =>
      this.daemon.execute("heaplight.attach", { url }, token),
    );
    this.panel.showRun(run.run);
  }

  showOutput(): void {
    this.output.show(true);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private withSettings<Params extends ProfileTestParams>(params: Params): Params {
    return { ...collectionSettings(params.uri), arguments: this.runArguments.of(params), ...params };
  }

  /** A re-run opens nothing, since the user is typing. The status bar and the panel say how it went. */
  private onRunUpdated(run: RunInfo): void {
    const progress = this.active.get(run.run);
    if (isActive(run) && !progress) {
      if (this.active.size === 0) this.output.clear();
      this.active.set(run.run, { hasOutput: false });
      void vscode.commands.executeCommand("setContext", "heaplight.hasRuns", true);
      if (!run.is_rerun) this.panel.reveal();
      this.publishActivity();
    } else if (!isActive(run) && progress) {
      this.active.delete(run.run);
      // The compiler's or the test's own words say why it went wrong.
      const wentWrong = run.state === "error" || run.result === "failed" || run.result === "crashed";
      if (wentWrong && progress.hasOutput && !run.is_rerun) this.showOutput();
      this.publishActivity();
    }
  }

  private publishActivity(): void {
    void vscode.commands.executeCommand("setContext", "heaplight.isRunning", this.active.size > 0);
  }
}

function collectionSettings(uri: string): Pick<ProfileTestParams, "sample_bytes" | "start_paused"> {
  const settings = vscode.workspace.getConfiguration("heaplight", vscode.Uri.parse(uri));
  return { sample_bytes: settings.get("sampleBytes", 0), start_paused: settings.get("startPaused", false) };
}

function withProgress<Result>(title: string, work: (token: vscode.CancellationToken) => Promise<Result>) {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_report, token) => work(token));
}

/** The build reads the disk, and any open file may be part of it. */
async function saveFiles(): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (!document.isDirty || document.uri.scheme !== "file" || (await document.save())) continue;
    const name = vscode.workspace.asRelativePath(document.uri);
    throw new Error(`${name} could not be saved, so the run would not match it. Save or revert it, and run again.`);
  }
}
