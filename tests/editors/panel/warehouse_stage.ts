// The panel in front of the real daemon, with the project in warehouse/ to profile.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import type { ProfileTestParams, RunInfo } from "../../../protocol/generated/messages.js";
import { type DaemonClient, startDaemon } from "../support/daemon_client.js";
import { type Stage, type StageOptions, useStage } from "./stage.js";

/** Create within `describe`. */
export class Warehouse {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-panel-")));
  private readonly file = join(this.folder, "warehouse_test.cpp");
  private readonly openStage = useStage();
  private client: DaemonClient | undefined;

  constructor() {
    before(async () => {
      cpSync(fileURLToPath(new URL("warehouse", import.meta.url)), this.folder, { recursive: true });
      this.client = await startDaemon(this.folder);
    });
    // A test that fails must not leave its endless run to the next.
    afterEach(async () => {
      const { runs } = await this.daemon.request("heaplight/runs", undefined);
      this.daemon.onRunUpdated = () => undefined;
      for (const { run, state } of runs) if (state === "running") await this.daemon.request("heaplight/stop", { run });
    });
    after(async () => {
      await this.client?.stop();
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  get daemon(): DaemonClient {
    return this.client ?? assert.fail("The daemon has not started.");
  }

  /** Resolves when the run has ended. */
  profile(test: string, options: Partial<ProfileTestParams> = {}): Promise<RunInfo> {
    const uri = pathToFileURL(this.file).href;
    return this.daemon.request("heaplight.profileTest", { uri, name: `Warehouse.${test}`, ...options });
  }

  /** A new panel, which has heard of `runs` alone. */
  async open(runs: RunInfo[], options: StageOptions = {}): Promise<Stage> {
    const { daemon } = this;
    const request: StageOptions["request"] = (method, params) => daemon.request(method, params as never);
    const stage = await this.openStage(runs, {}, { viewport: { width: 760, height: 860 }, request, ...options });
    // On a busy machine, a queue of notices would starve the test's own clicks. Only the newest is passed on.
    let newest: RunInfo | undefined;
    let passed = Promise.resolve();
    daemon.onRunUpdated = (run) => {
      newest = run;
      // A run's last notice may outlive the page.
      passed = passed.then(() => (run === newest ? stage.update(run) : undefined)).catch(() => undefined);
    };
    return stage;
  }

  /** The line, from 1, on which `text` first appears. */
  lineOf(text: string): number {
    return readFileSync(this.file, "utf8").split(text, 1).join().split("\n").length;
  }

  /** As the stage records it. */
  opening(text: string, mode: string): string {
    return `${this.file}:${this.lineOf(text)} ${mode}`;
  }
}
