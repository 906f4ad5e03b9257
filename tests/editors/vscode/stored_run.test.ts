import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { StoredRun } from "../../../editors/vscode/src/stored_run.js";

class ForgetfulDaemon {
  runs: string[] = [];
  opens = 0;
  isReadable = true;

  readonly stored = new StoredRun("heap.pprof", (method) => {
    if (method === "heaplight/runs") return Promise.resolve({ runs: this.runs.map((run) => ({ run })) } as never);
    if (!this.isReadable) return Promise.reject(new Error("Cut off."));
    this.runs.push(String(++this.opens));
    return Promise.resolve({ run: String(this.opens) } as never);
  });

  view(): Promise<string> {
    return this.stored.use((run) =>
      this.runs.includes(run) ? Promise.resolve(`view of ${run}`) : Promise.reject(new Error("No such run.")),
    );
  }
}

describe("a file's run", () => {
  it("is opened once, and once more when the daemon has dropped it", async () => {
    const daemon = new ForgetfulDaemon();
    assert.deepEqual(await Promise.all([daemon.view(), daemon.view()]), ["view of 1", "view of 1"]);
    daemon.runs = [];
    assert.deepEqual(await Promise.all([daemon.view(), daemon.view()]), ["view of 2", "view of 2"]);
  });

  it("is not opened again because a view failed", async () => {
    const daemon = new ForgetfulDaemon();
    await assert.rejects(
      daemon.stored.use(() => Promise.reject(new Error("No such metric."))),
      /No such metric/,
    );
    assert.equal(daemon.opens, 1);
  });

  it("is tried again after the file could not be read", async () => {
    const daemon = new ForgetfulDaemon();
    daemon.isReadable = false;
    await assert.rejects(daemon.view(), /Cut off/);
    daemon.isReadable = true;
    assert.equal(await daemon.view(), "view of 1");
  });
});
