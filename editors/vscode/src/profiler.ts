// Starts and stops runs, and shows their progress: the panel, the output channel and errors.

import { stripVTControlCharacters } from "node:util";

import * as vscode from "vscode";

import type { ProfileTestParams, RunInfo } from "../../../protocol/generated/messages.js";
import { isActive } from "../../panel/run/status.js";
import type { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import type { PanelTab } from "./panel_tab.js";

export class Profiler implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("Heaplight");
  /** The runs under way. */
  private readonly active = new Map<string, { hasOutput: boolean }>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly daemon: Daemon,
    private readonly panel: PanelTab,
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

  /** Resolves when the run has ended. */
  async profile(params: ProfileTestParams, token?: vscode.CancellationToken): Promise<RunInfo> {
    await saveFiles();
    const run = await this.daemon.profileTest({ ...collectionSettings(params.uri), ...params }, token);
    if (run.error && !this.panel.isVisible) showError(`${run.error.cause} ${run.error.next_step}`);
    return run;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.active.keys()].map((run) => this.daemon.request("heaplight/stop", { run })));
  }

  /** `path` may be a URL, whose server may take long or never answer. */
  async open(path: string): Promise<void> {
    const progress = {
      location: vscode.ProgressLocation.Notification,
      title: "Opening the profile",
      cancellable: true,
    };
    const { run } = await vscode.window.withProgress(progress, (_report, token) =>
      this.daemon.request("heaplight/open", { path }, token),
    );
    this.panel.reveal(run);
  }

  showOutput(): void {
    this.output.show(true);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private onRunUpdated(run: RunInfo): void {
    const progress = this.active.get(run.run);
    if (isActive(run) && !progress) {
      if (this.active.size === 0) this.output.clear();
      this.active.set(run.run, { hasOutput: false });
      this.panel.reveal(run.run);
      this.publishActivity();
    } else if (!isActive(run) && progress) {
      this.active.delete(run.run);
      // The compiler's or the test's own words say why it went wrong.
      const wentWrong = run.state === "error" || run.result === "failed" || run.result === "crashed";
      if (wentWrong && progress.hasOutput) this.showOutput();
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

/** The build reads the disk, and any open file may be part of it. */
async function saveFiles(): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (!document.isDirty || document.uri.scheme !== "file" || (await document.save())) continue;
    const name = vscode.workspace.asRelativePath(document.uri);
    throw new Error(`${name} could not be saved, so the run would not match it. Save or revert it, and run again.`);
  }
}
