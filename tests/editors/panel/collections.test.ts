// The garbage collector's work, from a log, a running Go program and a watched service. Writes build/screenshots.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import type { Timeline } from "../../../protocol/generated/messages.js";
import { eventually, expectText, patienceMs, textOf } from "../support/eventually.js";
import { needs, repository, tools } from "../support/tools.js";
import { collectorLog } from "./collector_log.js";
import { DaemonStage } from "./daemon_stage.js";
import type { Stage, StageOptions } from "./stage.js";

const table = "Collections";
const logged = 400;

/** Where a share of the timeline's span is on the page. */
async function pointAt(stage: Stage, share: number): Promise<[x: number, y: number]> {
  const box = (await stage.timeline.locator(".u-over").boundingBox()) ?? assert.fail("No timeline.");
  return [box.x + share * box.width, box.y + box.height / 2];
}

describe("collections in the panel", needs(tools.chromium, tools.go, tools.heaplight), () => {
  const project = new DaemonStage(join(repository, "examples/go-server"));

  async function openLog(count: number): Promise<Stage> {
    const path = join(project.folder, `${count}.log`);
    writeFileSync(path, collectorLog(count));
    const stage = await project.open([await project.daemon.request("heaplight/open", { path })]);
    await expectText(stage.rows(table).first(), /^1 /);
    return stage;
  }

  /** Starts the example from its `main`. */
  async function serve(): Promise<{ stage: Stage; address: string }> {
    const { daemon } = project;
    const stage = await project.open([]);
    const uri = pathToFileURL(join(project.folder, "main.go")).href;
    const { programs = [] } = await daemon.request("heaplight/tests", { uri });
    const settings = { arguments: ["-address", "127.0.0.1:0", "-players", "1000"], sample_bytes: 1 };
    daemon.output = "";
    void daemon.request("heaplight.profileTest", { uri, name: programs[0]?.name, ...settings }).catch(() => undefined);
    await stage.status.filter({ hasNotText: "Preparing" }).waitFor({ timeout: 5 * patienceMs });
    const address = await eventually(() => /http:\/\/\S+/.exec(daemon.output)?.[0] ?? assert.fail(daemon.output));
    return { stage, address };
  }

  async function visit(address: string, times: number): Promise<void> {
    for (let count = 0; count < times; count++) await (await fetch(`${address}/score`)).text();
  }

  it("gets no more of an hour's timeline than it can draw", async () => {
    const path = join(project.folder, "hour.log");
    writeFileSync(path, collectorLog(3600));
    const timelines: Timeline[] = [];
    const request: StageOptions["request"] = async (method, params) => {
      const result = await project.daemon.request(method, params as never);
      if (method === "heaplight/timeline") timelines.push(result as Timeline);
      return result;
    };
    const stage = await project.open([await project.daemon.request("heaplight/open", { path })], { request });
    const whole = await eventually(() => timelines[0] ?? assert.fail("The panel has asked for no timeline."));
    assert.ok(whole.duration_ms >= 3_600_000 && whole.times_ms.length <= 2400);
    assert.ok(whole.collections && whole.collections.length > 100 && whole.collections.length <= 601);
    await stage.timeline.press("End");
    await stage.root.locator(".timeline-readout").waitFor();
  });

  it("opens a log on its chart and table, and offers nothing else", async () => {
    const stage = await openLog(12);
    await expectText(
      stage.rows(table).nth(6),
      "7 7.000 s 35.7 MB 36.7 MB 17.8 MB 37.7 MB 3% 9.1 ms forced 49.1 ms 82.2 ms " +
        "100 µs 400 µs 40 ms 81 ms 1 ms 30 ms 50 ms 9 ms 800 µs 4",
    );
    await stage.root.getByText("12 collections · 1 forced · 12.4 ms paused · longest pause 9.1 ms").waitFor();
    const others = stage.root.getByRole("tab").or(stage.search).or(stage.baseline).or(stage.placeholder);
    assert.equal(
      await others
        .or(stage.button(/Details|Compare/))
        .locator("visible=true")
        .count(),
      0,
    );
    await stage.window.mouse.move(...(await pointAt(stage, 7.02 / 12.04)));
    await expectText(stage.root.locator(".timeline-readout"), /Collection 7 \(forced\): 35\.7 MB → 17\.8 MB$/);
    await stage.rows(table).nth(2).dispatchEvent("click");
    await stage.screenshot("collector-log");
  });

  it("sorts and pages, and leads from a bar to its row and back", async () => {
    const stage = await openLog(logged);
    await stage.button(/^Pause/).click();
    await expectText(stage.rows(table).first(), /^7 /);
    await stage.window.mouse.click(...(await pointAt(stage, 350 / logged)));
    await expectText(stage.selectedRow(table), /^3(49|50|51) /);
    await stage.table(table).press("Home");
    await expectText(stage.selectedRow(table), /^1 /);
    const [start] = await pointAt(stage, 1 / logged);
    const marked = await stage.timeline.locator(".timeline-marked").boundingBox();
    assert.ok(marked && Math.abs(marked.x - start) < 2);
  });

  it("keeps the collections of the time range", async () => {
    const stage = await openLog(10);
    const { mouse } = stage.window;
    await mouse.move(...(await pointAt(stage, 0.35)));
    await mouse.down();
    await mouse.move(...(await pointAt(stage, 0.65)), { steps: 4 });
    await mouse.up();
    const numbers = stage.rows(table).locator(":scope > :first-child");
    await eventually(async () => assert.deepEqual(await numbers.allTextContents(), ["4", "5", "6"]));
  });

  it("refreshes a running program's profile, and forces a collection", async () => {
    const { stage, address } = await serve();
    await stage.showTab("Collections");
    const forced = stage.rows(table).filter({ hasText: "forced" });
    const before = await forced.count();
    await stage.button("GC").click();
    await eventually(async () => assert.ok((await forced.count()) > before));
    await visit(address, 100);
    await stage.button("Snapshot").click();
    await stage.showTab("Method List");
    await expectText(stage.rows("Method List").filter({ hasText: "NewWriterSize" }), / 3\.\d MB/);
    await stage.showTab("Classes");
    await expectText(stage.rows("Classes").filter({ hasText: "Score" }).first(), / allocations$/);
    await stage.showTab("Method List");
    await stage.button("Stop").click();
    await stage.button("GC").waitFor({ state: "hidden" });
    await stage.search.fill("NewBoard");
    await stage.selectRow("Method List", "NewBoard");
    await stage.showTab("Source");
    await expectText(stage.region("Source").locator("tr", { hasText: "&Score{" }), /escapes to/);
    await stage.screenshot("go-program");
  });

  it("finds what grows in a watched service", async () => {
    const { address } = await serve();
    const { runs } = await project.daemon.request("heaplight/runs", undefined);
    const run = await project.daemon.request("heaplight.monitor", { url: address, interval_ms: 200 });
    // The server's own run would take the screen if it were news to the panel.
    const stage = await project.open([run, ...runs]);
    await stage.chooseMetric("inuse_objects");
    await visit(address, 300);
    await stage.showTab("Summary");
    const compare = stage.button("Compare Start and End");
    // A poll after the last visit has to be in the range.
    await eventually(async () => {
      await stage.timeline.press("Escape");
      await compare.click();
      await expectText(stage.chips, /compared with its start/);
      await stage.region("Changed most").waitFor({ timeout: 2000 });
      assert.match(await textOf(stage.region("Changed most")), /asked for player.* \+30\d /);
    });
    await stage.screenshot("watched-service");
    await compare.click();
    await stage.region("Changed most").waitFor({ state: "hidden" });
  });
});
