// The panel in front of the real daemon, with a copy of a project to profile.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";

import type { RunInfo } from "../../../protocol/generated/messages.js";
import { type DaemonClient, startDaemon } from "../support/daemon_client.js";
import { type Stage, type StageOptions, useStage } from "./stage.js";

/** Create within `describe`. */
export class DaemonStage {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-panel-")));
  private readonly openStage = useStage();
  private client: DaemonClient | undefined;

  constructor(project: string) {
    before(async () => {
      cpSync(project, this.folder, { recursive: true });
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
}
