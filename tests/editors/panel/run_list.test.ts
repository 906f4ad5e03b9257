import assert from "node:assert/strict";
import { test } from "node:test";

import { RunList } from "../../../editors/panel/run/run_list.js";
import type { RunInfo } from "../../../protocol/generated/messages.js";
import { HeldReplies } from "./held_replies.js";
import { sampleRun } from "./samples.js";

function setUp() {
  const host = new HeldReplies();
  const list = new RunList(host, () => undefined, assert.ifError);
  const update = (changes: Partial<RunInfo>) =>
    host.notify({ method: "heaplight/runUpdated", params: sampleRun(changes) });
  return { host, list, update };
}

test("a new run takes the screen, and an update of another run does not", () => {
  const { list, update } = setUp();
  update({ run: "1" });
  update({ run: "2" });
  assert.equal(list.current?.run, "2");
  list.select("1");
  update({ run: "2", revision: 2 });
  assert.equal(list.current.run, "1");
});

test("a list that a notice overtook does not turn the run back", async () => {
  const { host, list, update } = setUp();
  void list.load();
  update({ run: "2", revision: 5, state: "finished" });
  await host.reply(0, { runs: [sampleRun({ run: "2", revision: 4, state: "running" }), sampleRun({ run: "1" })] });
  assert.deepEqual(
    list.runs.map(({ run, state }) => `${run} ${state}`),
    ["2 finished", "1 finished"],
  );
});

test("a run that the daemon has dropped leaves the list", async () => {
  const { host, list, update } = setUp();
  void list.load();
  await host.reply(0, { runs: [sampleRun({ run: "1" })] });
  update({ run: "2" });
  await host.reply(1, { runs: [sampleRun({ run: "2" })] });
  assert.deepEqual(list.runs, [sampleRun({ run: "2" })]);
});

test("a new daemon is asked to open the run that was on screen", async () => {
  const { host, list, update } = setUp();
  update({ run: "7", state: "running", path: "/runs/seven" });
  host.notify({ method: "host/reconnected" });
  assert.deepEqual(host.requests[0]?.params, { path: "/runs/seven" });
  const reopened = sampleRun({ run: "1", state: "incomplete" });
  await host.reply(0, reopened);
  await host.reply(1, { runs: [reopened] });
  assert.deepEqual(list.runs, [reopened]);
});
