import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { FlameParams, Note, RunInfo } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { sampleFlame, sampleRun } from "./samples.js";
import { type Replies, useStage } from "./stage.js";

const replies: Replies = { "heaplight/flame": () => sampleFlame({ main: 1000 }) };
const undercount: Note = {
  level: "undercount",
  cause: "It has its own allocator.",
  next_step: "Link it as a library.",
};

function withoutProfile(changes: Partial<RunInfo>): RunInfo {
  return sampleRun({ totals: [], result: undefined, ...changes });
}

describe("a run's states", needs(tools.chromium), () => {
  const open = useStage();

  it("each say why there is nothing to draw", async () => {
    const stage = await open([]);
    await expectText(stage.placeholder, /^No runs yet/);
    const error: Note = { level: "warning", cause: "a.cpp:3: error: expected ';'", next_step: "Fix it." };
    const cases: [RunInfo, string, RegExp][] = [
      [withoutProfile({ state: "preparing", activity: "Building parser_test" }), "Preparing", /Building parser_test$/],
      [withoutProfile({ state: "running" }), "Running", /^Waiting for the first allocation/],
      [withoutProfile({ state: "cancelled" }), "Cancelled", /before it had a profile/],
      [withoutProfile({ state: "error", error }), "Not profiled", /expected ';' Fix it\.$/],
      [sampleRun({}, 0), "Passed", /^No allocations/],
      [sampleRun({ state: "incomplete" }, 0), "Incomplete", /^Unknown/],
      [sampleRun({ notes: [undercount], result: "crashed", signal: 11 }, 0), "Crashed (SIGSEGV)", /^Unknown/],
    ];
    for (const [run, status, placeholder] of cases) {
      await stage.update(run);
      await expectText(stage.status, status);
      await expectText(stage.placeholder, placeholder);
    }
  });

  it("never show an undercount as exact, or its zero as zero", async () => {
    const stage = await open([sampleRun({ notes: [undercount] })], replies);
    await expectText(stage.total("Allocated bytes"), "≥ 1.0 MB");
    await expectText(stage.total("Bytes in use"), "unknown");
    await expectText(stage.header.getByRole("listitem"), "It has its own allocator. Link it as a library.");
  });

  it("offer the metrics that the run declares", async () => {
    const stage = await open([sampleRun()], replies);
    await expectText(stage.root.getByRole("combobox"), "Allocated bytes Allocated objects Bytes in use");
    await stage.chooseMetric("inuse_space");
    await expectText(stage.placeholder, /^Nothing left in use/);
    await stage.flame.waitFor({ state: "hidden" });
  });

  it("can be stopped, run again and gone back to", async () => {
    const asked: unknown[] = [];
    const record = (params: unknown) => (asked.push(params), sampleRun());
    const running = sampleRun({ state: "running", result: undefined });
    const stage = await open([running], { ...replies, "heaplight/stop": record, "heaplight.profileTest": record });
    await stage.button("Stop").click();
    await stage.button("Kill").waitFor();
    await stage.update(sampleRun({ result: "stopped" }));
    await stage.button("Run Again").click();
    const again = { uri: "file:///my%20c%2B%2B/parser_test.cpp", name: "Parser.Reads" };
    await eventually(() => assert.deepEqual(asked, [{ run: "1" }, again]));
    await stage.update(sampleRun({ run: "2", result: "failed" }));
    await expectText(stage.status, "Failed");
    await stage.root.getByRole("combobox", { name: "Run", exact: true }).selectOption("1");
    await expectText(stage.status, "Stopped");
  });

  it("replace a view that failed with its error, until it loads", async () => {
    let isBroken = true;
    const flame = ({ query }: FlameParams) =>
      isBroken ? assert.fail("The daemon ended.") : sampleFlame({ main: 1000 }, [], query?.filter);
    const stage = await open([sampleRun()], { "heaplight/flame": flame });
    await expectText(stage.placeholder, /The daemon ended\./);
    isBroken = false;
    await stage.button("Try Again").click();
    await stage.findBlock("main");
  });
});
