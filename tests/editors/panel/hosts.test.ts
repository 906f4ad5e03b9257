import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { MethodRow, Query, RunInfo, ViewParams } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { knowsAll, sampleFlame, sampleFrame, sampleRun } from "./samples.js";
import { type Replies, useStage } from "./stage.js";

const threads = [1, 2].map((id) => ({ id, label: `worker ${id}` }));
const parse = sampleFrame("parse");
const listing = [{ text: "return new Node;", source: parse.source, self: 1000, total: 1000, percent: 100 }];

/** Notes the query of each request for the flame graph. */
function repliesInto(queries: (Query | undefined)[]): Replies {
  return {
    "heaplight/summary": () => ({ totals: [], top_lines: [parse], in_use_lines: [] }),
    "heaplight/flame": ({ query }: ViewParams) => (
      queries.push(query),
      sampleFlame({ parse: 1000 }, [], query?.filter)
    ),
    "heaplight/source": () => ({ metric: "alloc_space", rows: [{ ...parse, lines: listing }], row_count: 1 }),
  };
}

describe("what the panel offers", needs(tools.chromium), () => {
  const open = useStage();

  it("is what the run declares", async () => {
    const queries: (Query | undefined)[] = [];
    const stage = await open([sampleRun()], repliesInto(queries));
    const views = stage.window.getByRole("tablist", { name: "Views" });
    await expectText(views, "Summary Flame Graph Call Tree Functions Graph");
    assert.equal(await stage.checkbox("Show Native Code").count(), 0);
    await stage.update(sampleRun({ revision: 2, knows: knowsAll, threads }));
    await expectText(views, "Summary Flame Graph Call Tree Functions Types Graph");
    await stage.checkbox("Show Native Code").uncheck();
    await stage.window.getByRole("combobox", { name: "Thread" }).selectOption("2");
    const expected = { metric: "alloc_space", thread: 2, show_native_code: false };
    await eventually(() => assert.deepEqual(queries.at(-1), expected));
  });

  it("is what the host can answer, with its own Source view for want of an editor", async () => {
    const queries: (Query | undefined)[] = [];
    const requests = ["heaplight/summary", "heaplight/flame", "heaplight/source"] as const;
    const answers = { query: ["metric"] as const, requests };
    const host = { hasEditor: false, canRunTests: false, initialMetric: "alloc_objects", answers };
    const stage = await open([sampleRun({ knows: knowsAll, threads })], repliesInto(queries), { host });
    await stage.expectTab("Summary");
    await expectText(stage.window.locator(".toolbar"), /^Allocated bytes .* Bytes in use Summary Flame Graph$/);
    assert.equal(await stage.search.or(stage.button("Run Again")).count(), 0);
    await stage.button("parse.cpp:5").click();
    await expectText(stage.region("Source"), /1\.0 kB 1\.0 kB 5 return new Node;$/);
    await stage.showTab("Flame Graph");
    await eventually(() => assert.deepEqual(queries, [{ metric: "alloc_objects" }]));
  });

  it("starts a test on its flame graph and a stored profile on the summary, and stays put for Run Again", async () => {
    const started = (run: string): RunInfo => sampleRun({ run, state: "running", result: undefined });
    const stage = await open([sampleRun()], { ...repliesInto([]), "heaplight.profileTest": () => sampleRun() });
    await stage.expectTab("Flame Graph");
    await stage.notify({ method: "host/showRun", params: { run: "1" } });
    await stage.expectTab("Summary");
    await stage.button("Run Again").click();
    await stage.update(started("2"));
    await expectText(stage.status, "Running");
    await stage.expectTab("Summary");
    await stage.update(started("3"));
    await stage.expectTab("Flame Graph");
  });

  it("gives a peak's error bound", async () => {
    const peak = { name: "peak_space", label: "Peak bytes", unit: "bytes", total: 2_000_000, error_bound: 64_000 };
    const stage = await open([sampleRun({ totals: [peak] })], repliesInto([]));
    await expectText(stage.total("Peak bytes"), "2.0 MB + up to 64.0 kB");
  });

  it("gives a profile of time its own columns, negative values included", async () => {
    const totals = [{ name: "cpu", label: "cpu", unit: "nanoseconds", total: 2e9 }];
    const { key, name, label, full_name } = parse;
    const row: MethodRow = {
      key,
      name,
      label,
      full_name,
      module: "",
      is_user: true,
      self: -3e7,
      total: 15e8,
      percent: 75,
    };
    const methods = () => ({ metric: "cpu", rows: [row], row_count: 1 });
    const stage = await open([sampleRun({ totals })], { ...repliesInto([]), "heaplight/methods": methods });
    await stage.showTab("Method List");
    await expectText(stage.table("Method List"), "Function Self time Total time parse -30 ms 1.5 s");
    await expectText(stage.table("Method List").locator('[aria-sort="descending"]'), "Self time");
  });
});
