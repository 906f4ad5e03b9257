// Every view and control on real runs and imports. Writes build/screenshots.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";

import type { RunInfo } from "../../../protocol/generated/messages.js";
import { eventually, expectText, textOf } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import type { Stage } from "./stage.js";
import { Warehouse } from "./warehouse_stage.js";

const wide = { viewport: { width: 1240, height: 820 } };

async function expectRows(stage: Stage, table: string, text: string | RegExp, count: number): Promise<void> {
  await eventually(async () => assert.equal(await stage.rows(table).filter({ hasText: text }).count(), count));
}

/** Hidden views are searched too. Whatever the page's policy had to refuse fails the test as well. */
async function expectInert({ window }: Stage): Promise<void> {
  assert.equal(await window.locator(".panel :is(img, script, a, image, foreignObject, [onerror], [href])").count(), 0);
  const text = (await window.locator(".panel").textContent()) ?? "";
  assert.doesNotMatch(text.replaceAll("\n", ""), /[\p{Cc}\p{Bidi_Control}]/u);
}

describe("the panel with the real daemon", needs(tools.chromium, tools.cmake, tools.heaplight), () => {
  const warehouse = new Warehouse();
  let day: RunInfo;
  before(async () => {
    day = await warehouse.profile("ShipsADay");
    assert.equal(day.result, "passed", day.error?.cause);
  });

  it("says what to fix, and gives the details of a line", async () => {
    const stage = await warehouse.open([day]);
    await stage.expectTab("Flame Graph");
    await stage.findBlock("receive");
    await stage.screenshot("flame-graph");
    await stage.showTab("Summary");
    await expectText(stage.region("What to fix"), /std::malloc\(200\)/);
    const top = stage.region("Top lines by allocated bytes").getByRole("group");
    await expectText(
      top.first(),
      /^void\* label = std::malloc\(200\); \S+ print_label 600\.0 kB 3,000 objects 7\d\.\d%$/,
    );
    await expectText(stage.region("Still in use at the end, and reachable"), /keep_receipt 7\.8 kB 1 object /);
    await expectText(stage.region("Temporaries, freed at once"), /print_label 3,000 99\.9%/);
    await stage.screenshot("summary");

    await top.first().click();
    await stage.press("Enter", "d");
    await stage.expectOpened(warehouse.opening("malloc(200)", "focus"));
    await stage.showTab("Sizes");
    await expectText(
      stage.region("Sizes"),
      /Only through warehouse_test.cpp:\d+ Bytes [\d –]+ B 3,000 100% 600\.0 kB$/,
    );
  });

  it("presents the call tree in each way, and remembers how", async () => {
    const stage = await warehouse.open([day], wide);
    await stage.showTab("Call Tree");
    await stage.search.fill("deliver");
    await expectRows(stage, "Call Tree", "start_thread", 1);
    await stage.checkbox("Show Native Code").uncheck();
    await expectRows(stage, "Call Tree", "start_thread", 0);
    await stage.checkbox("Show Native Code").check();
    await stage.search.fill("");
    await stage.checkbox("Just My Code").check();
    await expectText(stage.rows("Call Tree").first(), /^\[External Code\] /);
    await expectRows(stage, "Call Tree", "testing::", 0);
    await stage.checkbox("Show Hot Path").check();
    await stage.button("Expand Hot Path").click();
    const selected = stage.selectedRow("Call Tree");
    await expectText(selected, /^print_label \S+ 7\d\.\d% 600\.0 kB 600\.0 kB 3,000 3,000 200 B warehouse_test$/);
    await selected.getByRole("img", { name: "On the hot path" }).waitFor();
    await stage.selectRow("Call Tree", "stack_pallets");
    await stage.press("h");
    await eventually(async () => assert.ok((await stage.rows("Call Tree").getByText("stack_pallets").count()) > 1));
    await stage.button("Presentation").click();
    await stage.screenshot("call-tree");

    await stage.checkbox("Fold Recursion").check();
    await expectText(stage.rows("Call Tree").filter({ hasText: "stack_pallets" }), / 20\.0 kB 20\.0 kB 5 5 4\.0 kB /);
    await stage.window.getByRole("spinbutton").fill("5");
    await expectRows(stage, "Call Tree", "stack_pallets", 0);
    await stage.checkbox("Invert").check();
    await expectText(stage.rows("Call Tree").first(), /^print_label /);
    await stage.press("Escape");
    await stage.button("Columns").click();
    await stage.checkbox("Module").uncheck();
    await expectText(stage.rows("Call Tree").first(), / 200 B$/);

    await stage.window.reload();
    await stage.showTab("Call Tree");
    await expectText(stage.rows("Call Tree").first(), /^print_label .* 200 B$/);
    await stage.window.getByText("Inverted · Recursion folded · Below 5% hidden").waitFor();
    assert.ok(await stage.checkbox("Just My Code").isChecked());
  });

  it("lists the functions four ways, with every detail of the selected one", async () => {
    const stage = await warehouse.open([day]);
    await stage.showTab("Method List");
    await expectText(stage.rows("Method List").first(), /^print_label \S+ 3,000 3,000 600\.0 kB 600\.0 kB$/);
    await expectText(stage.rows("Back Traces").nth(1), /TestBody/);
    await stage.screenshot("method-list");
    await stage.search.fill("receive");
    await stage.selectRow("Method List", /^receive/);
    await stage.showTab("Merged Callees");
    await expectText(stage.rows("Merged Callees").nth(1), /^std::make_unique.* 96\.0 kB 96\.0 kB$/);
    await stage.showTab("Peek");
    await expectText(stage.rows("Callers"), /TestBody.* 112\.0 kB$/);
    await expectText(stage.rows("Callees").last(), /reserve.* 16\.0 kB$/);
    await stage.screenshot("peek");
    await stage.showTab("Source");
    await stage.window.getByRole("separator").press("ArrowUp");
    await stage.window.locator('[role="separator"][aria-valuenow="47"]').waitFor();
    await expectText(
      stage.region("Source"),
      /16\.0 kB \d+ parcels\.reserve\(count\);.* 96\.0 kB \d+ parcels\.push_back/,
    );
    await stage.button(String(warehouse.lineOf("parcels.reserve"))).click();
    await stage.expectOpened(warehouse.opening("parcels.reserve", "reveal"));
    await stage.screenshot("source");
    await stage.showTab("Disassembly");
    await expectText(stage.region("Disassembly"), /96\.0 kB (0x)?[\da-f]+ (call|bl) /);
    await stage.screenshot("disassembly");
    await stage.showTab("Allocated Types");
    await expectText(stage.rows("Allocated Types").first(), /^Parcel \S+ 2,000 96\.0 kB 48 B/);
    await stage.showTab("Sizes");
    await expectText(stage.region("Sizes"), /B 2,000 99\.9% 96\.0 kB .* B 1 <0\.1% 16\.0 kB$/);
    await stage.screenshot("sizes");
    await stage.search.fill("");
    await stage.button("Hide the details").click();

    await stage.showTab("Top");
    await expectText(stage.rows("Top").first(), /^print_label \S+ 600\.0 kB (7\d\.\d%) \1 600\.0 kB \1$/);
    await stage.screenshot("top");
    await stage.showTab("By Module");
    await stage.table("By Module").getByRole("button", { name: "Self bytes" }).click();
    await expectText(stage.rows("By Module").nth(1), /^warehouse_test \d/);
    await stage.rows("By Module").nth(1).locator(".function-name").click();
    await stage.press("ArrowRight");
    await expectText(stage.rows("By Module").filter({ hasText: "print_label" }), / 600\.0 kB 600\.0 kB$/);
    await stage.screenshot("by-module");
    await stage.showTab("Lines");
    await expectText(stage.rows("Lines").first(), /^void\* label = std::malloc\(200\); \S+:\d+ 600\.0 kB 600\.0 kB$/);
    await stage.screenshot("lines");
  });

  it("sorts the types, opens one's inverted tree, and narrows every view by chips and by thread", async () => {
    const stage = await warehouse.open([day]);
    await stage.showTab("Types");
    await stage.selectRow("Types", /^Pallet/);
    await expectText(stage.selectedRow("Types"), /^Pallet \S+ 5 20\.0 kB 4\.0 kB warehouse_test$/);
    await expectText(stage.rows("Back Traces").first(), /^stack_pallets .* 20\.0 kB/);
    await stage.screenshot("types");
    await stage.button("Average size").click();
    await expectText(stage.rows("Types").first(), /unique_ptr.*\[\] \S+ 1 16\.0 kB 16\.0 kB/);
    await stage.button("Focus").click();
    await expectText(stage.chips, "Type Pallet");
    await stage.showTab("Top");
    await expectText(stage.rows("Top").first(), /^stack_pallets \S+ 20\.0 kB /);
    await stage.button("Remove the type filter").click();
    await stage.selectRow("Top", /^keep_receipt/);
    await stage.button("Focus").click();
    await expectText(stage.chips, "Function keep_receipt");
    await expectText(stage.rows("Top").first(), /^keep_receipt \S+ 7\.8 kB /);
    await stage.button("Remove the function filter").click();

    const courier = day.threads?.find(({ label }) => label.includes("courier")) ?? assert.fail("No thread is named.");
    await stage.window.getByRole("combobox", { name: "Thread" }).selectOption({ label: courier.label });
    await stage.chooseMetric("alloc_objects");
    await expectText(stage.rows("Top").first(), /^deliver \S+ 100 /);
    await expectRows(stage, "Top", "print_label", 0);
  });

  it("lays the graph out, and pans, zooms and selects in it", async () => {
    const stage = await warehouse.open([day]);
    await stage.checkbox("Just My Code").check();
    await stage.showTab("Graph");
    const node = stage.graph.getByRole("option", { name: /^print_label, Total 600\.0 kB/ });
    const box = async () => (await node.boundingBox()) ?? assert.fail("The node is not drawn.");
    await node.waitFor();
    await stage.button("Fit").click();
    await node.dblclick();
    await stage.expectOpened(warehouse.opening("malloc(200)", "reveal"));
    await stage.screenshot("graph");

    const fitted = await box();
    await stage.window.mouse.down();
    await stage.window.mouse.move(fitted.x + fitted.width / 2 + 50, fitted.y + fitted.height / 2, { steps: 2 });
    await stage.window.mouse.up();
    await eventually(async () => assert.equal(Math.round((await box()).x - fitted.x), 50));
    await stage.window.mouse.wheel(0, -300);
    await eventually(async () => assert.ok((await box()).width > fitted.width * 1.5));
    await stage.press("0", "ArrowUp");
    await expectText(stage.window.locator(".selection-name"), /TestBody|External Code|deliver/);
    const { width } = await box();
    await stage.button("Zoom Out").click();
    assert.ok((await box()).width < width * 0.9);
    await stage.button("Zoom In").click();
    assert.ok(Math.abs((await box()).width - width) < 1);

    await stage.checkbox("Just My Code").uncheck();
    await stage.window.getByRole("combobox", { name: "Functions shown" }).selectOption("20");
    await eventually(async () => assert.equal(await stage.graph.getByRole("option").count(), 20));
    await stage.screenshot("graph-with-libraries");
  });

  it("narrows the views to a range of the timeline, by pointer and by keyboard", async () => {
    const stage = await warehouse.open([day], wide);
    await stage.showTab("Top");
    const plot = (await stage.timeline.locator(".u-over").boundingBox()) ?? assert.fail("There is no chart.");
    const moveTo = (share: number) => stage.window.mouse.move(plot.x + plot.width * share, plot.y + 30, { steps: 2 });
    for (const curve of [/RSS/, /^Change/]) await stage.button(curve).click();
    await moveTo(0.5);
    await expectText(
      stage.window.locator(".timeline-readout"),
      /s Live bytes [\d.]+ k?B Live objects [\d,]+ Change .*% .*RSS\) [\d.]+ MB$/,
    );
    await stage.screenshot("timeline-curves");
    for (const curve of [/RSS/, /^Change/]) await stage.button(curve).click();

    await stage.timeline.locator(".u-over").hover({ position: { x: 1, y: 30 } });
    await stage.window.mouse.down();
    await stage.window.mouse.move(plot.x + 400, plot.y + 30, { steps: 2 });
    await stage.window.mouse.up();
    await expectText(stage.chips, /^Time .* – [\d.]+ .?s$/);
    await stage.screenshot("timeline-range");
    await stage.button("Remove the time filter").click();

    await stage.timeline.press("Home");
    await stage.press("Shift+ArrowRight");
    await expectText(stage.chips, /^Time 0 – /);
    await expectRows(stage, "Top", "keep_receipt", 0);
    await stage.press("ArrowRight", "Shift+End");
    await expectRows(stage, "Top", "keep_receipt", 1);
    await stage.button("Zoom to the Range").click();
    await stage.button("Show the Whole Run").click();
    await moveTo(0.5);
    await stage.window.mouse.wheel(0, -300);
    await stage.button("Show the Whole Run").click();
    await stage.press("+", "Escape");
    await stage.chips.waitFor({ state: "hidden" });
    await stage.press("Escape");
    await stage.button("Show the Whole Run").waitFor({ state: "hidden" });
    await stage.button("Timeline").click();
    await stage.timeline.waitFor({ state: "hidden" });
  });

  it("follows a sampled run, holds its chart still, and stops and starts its collection", async () => {
    const stage = await warehouse.open([]);
    const ended = warehouse.profile("NeverCloses", { sample_bytes: 4096 });
    const total = stage.total("Allocated bytes");
    const expectGrowth = async () => {
      const before = await textOf(total);
      await eventually(async () => assert.notEqual(await textOf(total), before));
    };
    await expectText(total, /^≈ [1-9]/);
    await expectText(stage.header, /Estimated from a sample every 4\.1 kB/);
    await stage.button("Stop Collection").click();
    await expectText(stage.header, /Not collecting/);
    await stage.button("Start Collection").click();
    await expectText(stage.timeline, /Collection stopped Collection started/);

    const picture = () => stage.timeline.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    await stage.button("Pause").click();
    await expectGrowth();
    const held = await picture();
    await expectGrowth();
    assert.equal(await picture(), held);
    await stage.button("Resume").click();
    await eventually(async () => assert.notEqual(await picture(), held));
    await stage.screenshot("live");
    await stage.button("Stop").click();
    assert.equal((await ended).result, "stopped");
  });

  it("fits every view into a narrow split", async () => {
    const stage = await warehouse.open([day], { viewport: { width: 360, height: 700 } });
    const landmarks = {
      Summary: stage.region("What to fix"),
      "Call Tree": stage.rows("Call Tree").first(),
      Functions: stage.rows("Back Traces").first(),
      Types: stage.rows("Types").first(),
    };
    for (const [view, landmark] of Object.entries(landmarks)) {
      await stage.showTab(view);
      await landmark.waitFor();
      for (const part of await stage.window.locator(".panel, .table:visible, .view-strip:visible").all()) {
        assert.equal(await part.evaluate((each) => each.scrollWidth - each.clientWidth), 0, view);
      }
      await stage.screenshot(`narrow-${view.toLowerCase().replace(" ", "-")}`);
    }
  });

  it("keeps the hostile names of a program's files, types, threads and source as text", async () => {
    const stage = await warehouse.open([await warehouse.profile("HasHostileNames")]);
    await stage.showTab("Summary");
    await expectText(stage.region("Summary"), /make_unique<img<script>>\(\); \/\/ <\/td><img src=x/);
    await expectText(stage.window.getByRole("combobox", { name: "Thread" }), /<b>\S+1m<\/b>/);
    await stage.showTab("Types");
    await stage.selectRow("Types", /^img</);
    await stage.button("Focus").click();
    await expectText(stage.chips, /^Type img</);
    await expectInert(stage);
    await stage.button("Remove the type filter").click();
    await stage.showTab("Lines");
    await stage.search.fill("TestBody");
    await stage.selectRow("Lines", "img<script>");
    await stage.showTab("Source");
    await expectText(stage.region("Source"), /64 B \d+ std::make_unique<img<script>>\(\); \/\/ <\/td><img src=x/);
    await stage.screenshot("hostile-source");
    await stage.search.fill("mislabel");
    await stage.selectRow("Lines", "31m.cpp:1");
    await stage.showTab("Disassembly");
    await expectText(stage.region("Disassembly"), /<img src=x/);
    await expectInert(stage);
  });

  it("keeps the hostile names of an imported profile as text in every view", async () => {
    const image = "<img src=x onerror=alert(1)>";
    const names = [
      image,
      '"] injected [URL="javascript:alert(1)',
      "</svg><script>alert(1)</script>&lt\\N",
      "a\u001B[31m\u007F\u202Eb",
    ];
    const path = join(warehouse.folder, "<b>hostile.folded");
    writeFileSync(path, names.map((name, index) => `main;${name};leaf ${4000 - 1000 * index}\n`).join(""));
    const run = await warehouse.daemon.request("heaplight/open", { path });
    const stage = await warehouse.open([run]);
    await stage.expectTab("Summary");
    await expectText(stage.region("Summary"), /leaf 10,000/);
    assert.equal(await stage.tab("Types").or(stage.timeline).count(), 0);
    await stage.showTab("Flame Graph");
    await stage.hoverBlock("onerror");
    await expectText(stage.hoverCard, /^<img src=x onerror=alert\(1\)> .*Total 4,000 .* 40\.0% of all/);
    for (const table of ["Call Tree", "By Module", "Top", "Method List"]) {
      await stage.showTab(table);
      await stage.search.fill("onerror");
      await expectText(stage.rows(table).filter({ hasText: image }), / 4,000/);
      await stage.search.fill("");
    }
    await stage.selectRow("Method List", /^leaf/);
    await expectText(stage.table("Back Traces"), /<img .* injected .*<\/svg>.* a\S+31m\S+b /);
    await stage.showTab("Peek");
    await expectText(stage.rows("Callers").first(), `${image} 4,000`);
    await stage.selectRow("Method List", /^main/);
    await stage.showTab("Merged Callees");
    await stage.selectRow("Merged Callees", image);
    await stage.screenshot("hostile-tables");
    await stage.button("Focus").click();
    await expectText(stage.chips, `Function ${image}`);
    await expectInert(stage);
    await stage.button("Remove the function filter").click();
    await stage.showTab("Graph");
    await eventually(async () => assert.equal(await stage.graph.getByRole("option").count(), names.length + 2));
    const labels = await stage.graph.locator("text").allTextContents();
    for (const name of names.slice(0, 2)) assert.ok(labels.includes(name), name);
    assert.ok(labels.some((label) => label.endsWith("&lt\\N")));
    await stage.screenshot("hostile-graph");
    await expectInert(stage);
  });
});
