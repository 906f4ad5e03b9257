// The panel in front of the real daemon, with the project in warehouse/ to profile.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import type { ProfileTestParams, RunInfo } from "../../../protocol/generated/messages.js";
import { DaemonStage } from "./daemon_stage.js";

/** Create within `describe`. */
export class Warehouse extends DaemonStage {
  private readonly file = join(this.folder, "warehouse_test.cpp");

  constructor() {
    super(fileURLToPath(new URL("warehouse", import.meta.url)));
  }

  /** Resolves when the run has ended. */
  profile(test: string, options: Partial<ProfileTestParams> = {}): Promise<RunInfo> {
    const uri = pathToFileURL(this.file).href;
    return this.daemon.request("heaplight.profileTest", { uri, name: `Warehouse.${test}`, ...options });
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
