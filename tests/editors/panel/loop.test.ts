import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { FlameParams, Note, RankedTest, RunInfo, WatchedTest } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { comparedTotals, withBaselines } from "./compared_samples.js";
import { sampleFlame, sampleFrame, sampleRun } from "./samples.js";
import { type Replies, useStage } from "./stage.js";

const first = sampleRun({ test_id: "a", start_unix_ms: 2000 });
const compileError: Note = { level: "warning", cause: "a.cpp:3: error: expected ';'", next_step: "Fix it." };
const watched: WatchedTest = { test_id: "a", uri: "", name: "Parser.Reads", run: "1" };
const stacks = { "main;parse;token": 600_000, "main;load": 399_000, "main;tiny": 1000 };

const replies: Replies = {
  "heaplight/flame": ({ zoom, query }) => sampleFlame(stacks, zoom, query?.filter),
  "heaplight/summary": () => ({ totals: comparedTotals(first, 500_000), top_lines: [], in_use_lines: [] }),
};

function rerun(run: string, changes: Partial<RunInfo>): RunInfo {
  return sampleRun({ run, test_id: "a", is_rerun: true, result: undefined, totals: [], ...changes });
}

describe("the edit-and-save loop", needs(tools.chromium), () => {
  const open = useStage();

  it("keeps the profile through a failed build, and the user's place through a re-run", async () => {
    let asked: FlameParams | undefined;
    const flame = (params: FlameParams) => sampleFlame(stacks, (asked = params).zoom, params.query?.filter);
    const stage = await open([first], { "heaplight/flame": flame });
    await stage.chooseMetric("alloc_objects");
    await stage.findBlock("parse");
    await stage.button("Zoom").click();
    await stage.search.fill("tok");

    await stage.update(rerun("2", { state: "preparing", activity: "Building parser_test" }));
    await expectText(stage.header, /Re-running.*Building parser_test.* 1\.0 MB/);
    await stage.update(rerun("2", { state: "error", error: compileError }));
    await stage.watch({ ...watched, error: compileError });
    await expectText(stage.notes, /an earlier profile\. a\.cpp:3: error: expected ';' Fix it\.$/);
    await expectText(stage.status, "Passed");
    assert.ok(await stage.flame.isVisible());
    await stage.screenshot("failed-build");

    await stage.update(rerun("3", { state: "preparing" }));
    const { totals } = sampleRun({}, 80_000);
    await stage.update(withBaselines(rerun("3", { result: "passed", totals }), { previous: 1_000_000 }));
    await stage.watch(watched);
    await expectText(stage.total("Allocated bytes"), "80.0 kB −92%");
    const query = { metric: "alloc_objects", filter: "tok", baseline: "previous" };
    await eventually(() => assert.deepEqual([asked?.run, asked?.zoom, asked?.query], ["3", ["main", "parse"], query]));
    await stage.expectSelectedBlock(/^parse/);
    assert.ok(await stage.search.evaluate((box) => box === document.activeElement));
    assert.ok(await stage.notes.isHidden());
  });

  it("turns re-running on, lists the watched tests and stops them all", async () => {
    const asked: unknown[] = [];
    const record = (params: unknown) => (asked.push(params), { tests: [] });
    const stage = await open([first], { ...replies, "heaplight.watch": record, "heaplight.stopWatching": record });
    await stage.button("Re-run on Save").click();
    await stage.watch(
      { ...watched, activity: "Queued" },
      { test_id: "b", uri: "", name: "Parser.<b>", error: compileError },
    );
    await stage.root.getByRole("button", { name: "Re-run on Save", pressed: true }).waitFor();
    await stage.button("Watched tests").click();
    await expectText(stage.menu("Watched tests"), `Parser.Reads Queued Parser.<b> ${compileError.cause} Stop All`);
    await stage.screenshot("watched");
    await stage.button("Stop All").click();
    const watch = { uri: "file:///my%20c%2B%2B/parser_test.cpp", name: "Parser.Reads", is_watched: true };
    await eventually(() => assert.deepEqual(asked, [watch, undefined]));
    await stage.watch();
    await stage.menu("Watched tests").waitFor({ state: "hidden" });
    await stage.root.getByRole("button", { name: "Re-run on Save", pressed: false }).waitFor();
  });

  it("pins a run, and compares with or shows one from the history", async () => {
    const older = sampleRun({ run: "7", test_id: "a", start_unix_ms: 1000 }, 500_000);
    const entries = [first, older].map(({ run, start_unix_ms = 0, result, totals }) => {
      return { path: `/history/${run}`, start_unix_ms, result, totals, is_pinned: run === "7" };
    });
    const stage = await open([first], {
      ...replies,
      "heaplight.pin": ({ is_pinned }) => ({ ...first, is_pinned }),
      "heaplight/history": () => ({ entries }),
      "heaplight/open": async ({ path }) => (assert.equal(path, "/history/7"), await stage.update(older), older),
    });
    for (const pressed of [false, true, false]) await stage.root.getByRole("button", { name: "Pin", pressed }).click();
    await stage.button("History").click();
    await expectText(stage.menu("History"), /1\.0 MB .* Pinned 500\.0 kB Compare$/);
    await stage.screenshot("history");
    await stage.button("Compare").click();
    await expectText(stage.total("Allocated bytes"), "1.0 MB +100%");
    await stage.button("History").click();
    await stage.button(/500\.0 kB/).click();
    await expectText(stage.total("Allocated bytes"), "500.0 kB");
  });

  it("ranks tests, and opens a row's run", async () => {
    const row = { file: "/a.cpp", line: 1, overruns: [], lines: [] };
    const rows: RankedTest[] = [
      { ...row, name: "Parser.Reads", result: "passed", totals: first.totals, path: "/a", lines: [sampleFrame("f")] },
      { ...row, name: "Parser.Breaks", totals: [], error: compileError },
    ];
    const stage = await open([], { ...replies, "heaplight/open": () => ((stage.runs = [first]), first) });
    await stage.notify({ method: "host/showRanking", params: { rows } });
    await expectText(
      stage.region("Ranking").locator("tbody"),
      `Parser.Reads f.cpp:1 1.0 MB 10,000 Parser.Breaks ${compileError.cause} unknown unknown`,
    );
    await stage.button("f.cpp:1").click();
    await stage.expectOpened("/src/f.cpp:1 reveal");
    await stage.region("Ranking").getByText("Parser.Reads").click();
    await stage.expectTab("Summary");
    await stage.button("Ranking").click();
    await stage.header.waitFor({ state: "hidden" });
    await stage.press("Escape");
    await expectText(stage.status, "Passed");
  });

  it("has the editor mark the lines of the block under the pointer", async () => {
    const nodeLines: Replies = {
      "heaplight/nodeLines": ({ path }) => ({ lines: [{ file: path.join("/"), line: 3 }] }),
    };
    const stage = await open([first], { ...replies, ...nodeLines }, { host: { highlightsLines: true } });
    await stage.hoverBlock("load");
    await eventually(() => assert.deepEqual(stage.highlighted, [{ file: "main/load", line: 3 }]));
    await stage.header.hover();
    await eventually(() => assert.deepEqual(stage.highlighted, []));
  });

  it("shows the cursor's function in the flame, zoomed if it is narrow, or says why not", async () => {
    const stage = await open([first], {
      ...replies,
      "heaplight/locate": ({ uri: name }) => {
        if (name === "idle") throw new Error("idle allocated nothing.");
        return { ...sampleFrame(name), run: "1", path: ["main", name] };
      },
    });
    await stage.showTab("Summary");
    const show = (uri: string) => stage.notify({ method: "host/showFunction", params: { uri, line: 1 } });
    await show("tiny");
    await stage.expectSelectedBlock(/^tiny/);
    await stage.button("Reset Zoom").waitFor();
    await show("load");
    await stage.expectSelectedBlock(/^load/);
    assert.ok(await stage.button("Reset Zoom").isHidden());
    await show("idle");
    await expectText(stage.notes, "idle allocated nothing.");
  });
});
