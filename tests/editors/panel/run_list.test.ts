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

const preparing: Partial<RunInfo> = { state: "preparing", result: undefined, totals: [] };

test("a re-run takes the screen when its profile is whole, and as no new arrival", () => {
  const { list, update } = setUp();
  update({ run: "1", test_id: "a" });
  list.takeArrival();
  const rerun = { run: "2", test_id: "a", is_rerun: true };
  for (const stage of [preparing, { state: "running", duration_ms: 100 } as const]) {
    update({ ...rerun, ...stage });
    assert.deepEqual([list.current?.run, list.rerun?.run], ["1", "2"]);
  }
  update(rerun);
  assert.deepEqual([list.current?.run, list.rerun, list.takeArrival()], ["2", undefined, undefined]);
  list.select("1");
  update({ ...rerun, revision: 2, is_pinned: true });
  assert.equal(list.current?.run, "1");
});

test("a re-run that goes on for long is watched as it grows", () => {
  const { list, update } = setUp();
  update({ run: "1", test_id: "a" });
  update({ run: "2", test_id: "a", is_rerun: true, state: "running", duration_ms: 5000 });
  assert.equal(list.current?.run, "2");
});

test("a re-run of another test, or one that a newer save ended, leaves the screen alone", () => {
  const { list, update } = setUp();
  update({ run: "1", test_id: "a" });
  update({ run: "2", test_id: "b", is_rerun: true });
  update({ run: "3", test_id: "a", is_rerun: true, ...preparing, state: "cancelled" });
  update({ run: "4", test_id: "a", is_rerun: true, result: "stopped" });
  assert.equal(list.current?.run, "1");
  assert.deepEqual(
    list.offered.map(({ run }) => run),
    ["2", "1"],
  );
});

test("a panel that opens after a failed re-run starts on the last good profile", async () => {
  const { host, list } = setUp();
  void list.load();
  const failed = sampleRun({ run: "2", test_id: "a", is_rerun: true, ...preparing, state: "error" });
  await host.reply(0, { runs: [failed, sampleRun({ test_id: "a" })] });
  assert.deepEqual([list.current?.run, list.rerun], ["1", failed]);
});

test("a re-run is followed even if the list told of its end before its last notice did", async () => {
  const { host, list, update } = setUp();
  update({ run: "1", test_id: "a" });
  const rerun = { run: "2", test_id: "a", is_rerun: true };
  update({ ...rerun, ...preparing });
  void list.load();
  await host.reply(0, { runs: [sampleRun({ ...rerun, revision: 2 }), sampleRun({ test_id: "a" })] });
  update({ ...rerun, revision: 3 });
  assert.equal(list.current?.run, "2");
});
