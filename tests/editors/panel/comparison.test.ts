import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { MethodsParams, Note } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { changeFrom, comparedFlame, comparedTotals, withBaselines } from "./compared_samples.js";
import { sampleFlame, sampleFrame, sampleRun } from "./samples.js";
import { type Replies, type Stage, useStage } from "./stage.js";

const stacks: Record<string, [number, number]> = {
  "main;copy": [300_000, 24_000],
  "main;parse": [100_000, 250_000],
  "main;load": [200_000, 200_000],
  "main;cache": [0, 200_000],
  "main;log": [200_000, 0],
};
const otherBuild: Note = { level: "warning", cause: "The baseline is of a Debug build.", next_step: "" };
const run = withBaselines(sampleRun({ run: "2", test_id: "a" }, 80_000), { pinned: 1_000_000, previous: 40_000 });
const copy = { ...sampleFrame("copy", 24_000, 24_000), ...changeFrom(300_000, 24_000) };

const replies: Replies = {
  "heaplight/flame": ({ query, zoom }) =>
    query?.baseline ? comparedFlame(stacks, zoom, query.filter) : sampleFlame({ main: 1000 }, zoom, query?.filter),
  "heaplight/summary": () => ({
    totals: comparedTotals(run, 160_000),
    baseline_notes: [otherBuild],
    changed_lines: [copy],
    top_lines: [copy],
    leak_lines: [sampleFrame("parse", 500)],
    in_use_lines: [sampleFrame("cache", 900), sampleFrame("parse", 500)],
  }),
};

/** The canvas's colour near the top of a block, clear of its text. */
async function hueOf(stage: Stage, name: string): Promise<string> {
  const { x, y } = await stage.findBlock(name);
  await stage.window.evaluate(() => new Promise(requestAnimationFrame));
  const [red = 0, , blue = 0] = await stage.window.locator(".flame-canvas canvas").evaluate(
    (canvas: HTMLCanvasElement, point) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [...(canvas.getContext("2d")?.getImageData(point.x - left, point.y - top - 8, 1, 1).data ?? [])];
    },
    { x, y },
  );
  return red > blue + 20 ? "red" : blue > red + 20 ? "blue" : "grey";
}

describe("a run with a baseline", needs(tools.chromium), () => {
  const open = useStage();

  it("is compared with its first, until the user chooses another or none", async () => {
    const stage = await open([run, sampleRun({ title: "Parser.Writes" })], replies);
    await expectText(stage.total("Allocated bytes"), "80.0 kB −92%");
    await expectText(stage.total("Bytes in use"), "0 B");
    await stage.baseline.selectOption({ label: "Against the previous run" });
    await expectText(stage.total("Allocated bytes"), "80.0 kB +100%");
    await stage.baseline.selectOption({ label: "Against run 1 · Parser.Writes" });
    await expectText(stage.total("Allocated bytes"), "80.0 kB −50%");
    await expectText(stage.notes, otherBuild.cause);
    await stage.baseline.selectOption({ label: "No baseline" });
    await expectText(stage.total("Allocated bytes"), "80.0 kB");
    await expectText(stage.legend, "Your code Libraries");
    await stage.notes.waitFor({ state: "hidden" });
  });

  it("has a red and blue flame in every kind of theme, with the change on its card", async () => {
    const stage = await open([run], replies);
    await expectText(stage.legend, "New Grew Same Shrank Gone");
    const hues = { copy: "blue", parse: "red", load: "grey", cache: "red", log: "blue" };
    for (const kind of ["high-contrast", "dark", "light"] as const) {
      await stage.window.evaluate((each) => window.setPanelTheme(each), kind);
      for (const [name, hue] of Object.entries(hues)) {
        await eventually(async () => assert.equal(await hueOf(stage, name), hue, `${name}, ${kind}`));
      }
    }
    const cards = {
      cache: /\+200\.0 kB \(new\)/,
      log: /−200\.0 kB \(gone\) from 200\.0 kB/,
      copy: /−276\.0 kB \(−92%\) from 300\.0 kB/,
    };
    for (const [name, text] of Object.entries(cards)) {
      await stage.hoverBlock(name);
      await expectText(stage.hoverCard, text);
    }
    await stage.screenshot("compared-flame");
  });

  it("keeps the flame's usual colours if nothing changed", async () => {
    const stage = await open([run], { "heaplight/flame": () => comparedFlame({ main: [1000, 1000] }) });
    await expectText(stage.legend, "No change from the baseline Your code Libraries");
  });

  it("is not compared unasked if it was cut short", async () => {
    const stage = await open([{ ...run, result: "crashed" }], replies);
    await expectText(stage.legend, "Your code Libraries");
    await stage.baseline.selectOption("pinned");
    await expectText(stage.total("Allocated bytes"), "80.0 kB −92%");
  });

  it("has change columns, whose order lapses with the baseline", async () => {
    let asked: MethodsParams | undefined;
    const methods = (params: MethodsParams) => {
      asked = params;
      return { metric: "alloc_space", rows: [params.query?.baseline ? copy : sampleFrame("copy")], row_count: 1 };
    };
    const stage = await open([run], { ...replies, "heaplight/methods": methods });
    await stage.showTab("Method List");
    await expectText(stage.rows("Method List"), /24\.0 kB −276\.0 kB$/);
    await stage.button("Self change").click();
    await eventually(() => assert.deepEqual([asked?.sort, asked?.query?.baseline], ["self_change", "pinned"]));
    await stage.baseline.selectOption("");
    await stage.button("Self change").waitFor({ state: "detached" });
    assert.deepEqual([asked?.sort, asked?.query?.baseline], ["self_objects", undefined]);
  });

  it("lists what changed and what is lost, and links an exceeded budget to its setting", async () => {
    const setting = { file: "/shop/heaplight.toml", line: 4 };
    const text = "It allocated 80.0 kB, and 50.0 kB are allowed.";
    const overruns = [{ limit: "bytes", metric: "alloc_space", allowed: 50_000, measured: 80_000, text, setting }];
    const stage = await open([{ ...run, overruns }], replies);
    await stage.showTab("Summary");
    await expectText(stage.region("Changed most"), /copy\.cpp:4 −276\.0 kB now 24\.0 kB −92%$/);
    await expectText(stage.region("Lost: nothing points to it"), /parse\.cpp:5 500 B/);
    await expectText(stage.region("Still in use at the end, lost or reachable"), /cache.* parse/);
    await expectText(stage.notes, `Over budget. ${text} heaplight.toml:4`);
    await stage.button("heaplight.toml:4").click();
    await stage.expectOpened("/shop/heaplight.toml:4 focus");
  });

  it("starts against the host's baseline, and offers none where the host has none", async () => {
    const runs = [sampleRun({ title: "before" }), { ...run, baselines: [] }];
    const served = await open(runs, replies, { host: { canRunTests: false, initialBaseline: "1" } });
    await expectText(served.total("Allocated bytes"), "80.0 kB −50%");
    assert.equal(await served.button("Re-run on Save").or(served.button("History")).count(), 0);
    const exported = await open([run], replies, { host: { canRunTests: false, answers: { query: ["metric"] } } });
    await expectText(exported.total("Allocated bytes"), "80.0 kB");
    assert.equal(await exported.baseline.count(), 0);
  });
});
