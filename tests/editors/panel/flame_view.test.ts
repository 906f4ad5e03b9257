import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { sampleFlame, sampleRun } from "./samples.js";
import { type Replies, type Stage, useStage } from "./stage.js";

const framework = Array.from({ length: 10 }, (_, index) => `testing::f${index}`).join(";");
const stacks = {
  [`${framework};body;parse;std::grow`]: 500_000,
  [`${framework};body;parse`]: 100_000,
  [`${framework};body;render`]: 200_000,
  [`${framework};setup`]: 200_000,
};

function flameOf(current: () => Record<string, number>): Replies {
  return { "heaplight/flame": ({ zoom, query }) => sampleFlame(current(), zoom, query?.filter) };
}

async function expectSelectedShare(stage: Stage, share: number): Promise<void> {
  await eventually(async () => {
    const [block, graph] = [await stage.selectedBlock.boundingBox(), await stage.flame.boundingBox()];
    assert.equal(((block?.width ?? 0) / (graph?.width ?? 1)).toFixed(2), share.toFixed(2));
  });
}

/** The canvas's colour near the top of the selected block, clear of its text. */
function selectedColor(stage: Stage): Promise<string> {
  return stage.selectedBlock.evaluate((mark) => {
    const canvas = document.querySelector("canvas");
    const [block, graph] = [mark.getBoundingClientRect(), canvas?.getBoundingClientRect()];
    const x = (block.left + 4 - (graph?.left ?? 0)) * devicePixelRatio;
    const y = (block.top + 5 - (graph?.top ?? 0)) * devicePixelRatio;
    return canvas?.getContext("2d")?.getImageData(x, y, 1, 1).data.join(" ") ?? "";
  });
}

describe("the flame graph", needs(tools.chromium), () => {
  const open = useStage();
  const replies = flameOf(() => stacks);

  it("gives a block's figures on hover", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.hoverBlock("parse");
    await expectText(
      stage.hoverCard,
      "parse(int) parse.cpp:5 · app Objects Bytes Total 6,000 600.0 kB 600,000 B Self 1,000 100.0 kB 100,000 B " +
        "75.0% of parent 60.0% of all Click to open the source · Double-click to zoom",
    );
  });

  it("zooms on a double click without opening a file, and opens the source on a single one", async () => {
    const stage = await open([sampleRun()], replies);
    const parse = await stage.findBlock("parse");
    await stage.window.mouse.dblclick(parse.x, parse.y);
    await expectSelectedShare(stage, 1);
    await stage.button("Reset Zoom").click();
    await expectSelectedShare(stage, 0.6);
    const render = await stage.findBlock("render");
    await stage.window.mouse.click(render.x, render.y);
    await stage.expectOpened("/src/render.cpp:6 reveal");
  });

  it("is driven by the keyboard alone", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.findBlock("body");
    await stage.flame.focus();
    await stage.press("ArrowUp", "ArrowRight");
    await stage.expectSelectedBlock(/^render, 200\.0 kB, 20.0% of all$/);
    await expectText(stage.hoverCard, /^render\(int\)/);
    await stage.press("Space");
    await expectSelectedShare(stage, 1);
    await stage.press("-");
    await expectSelectedShare(stage, 0.25);
    await stage.press("Escape");
    await expectSelectedShare(stage, 0.2);
    await stage.press("Enter");
    await stage.expectOpened("/src/render.cpp:6 focus");
    await stage.press("ArrowDown", "ArrowDown");
    await stage.expectSelectedBlock(/^10 framework frames/);
    await stage.press("Enter", "ArrowDown");
    await stage.expectSelectedBlock(/^testing::f8,/);
    await stage.press("/", "e", "t", "u", "Enter");
    await stage.expectSelectedBlock(/^setup,/);
  });

  it("gives the share that a search matches", async () => {
    const stage = await open([sampleRun()], replies);
    const matched = stage.window.locator(".flame-matched");
    await stage.search.fill("r");
    await expectText(matched, "80.0% matched · 800.0 kB");
    await stage.search.fill("nothing");
    await expectText(matched, "No matches");
  });

  it("keeps its zoom and selection while the run grows and its blocks change places", async () => {
    let current = stacks;
    const running = sampleRun({ state: "running", result: undefined });
    const stage = await open(
      [running],
      flameOf(() => current),
    );
    await stage.findBlock("body");
    await stage.button("Zoom").click();
    await expectSelectedShare(stage, 1);
    await stage.findBlock("render");
    current = { [`${framework};body;render`]: 1_400_000, [`${framework};body;parse`]: 600_000, other: 2_000_000 };
    await stage.update({ ...running, revision: 2 });
    await stage.expectSelectedBlock(/^render, 1.4 MB/);
    await expectSelectedShare(stage, 0.7);
  });

  it("starts at the user's code, and scrolls through a stack of any depth", async () => {
    const deep = (name: string, length = 300) => Array.from({ length }, (_, index) => `${name}${index}`).join(";");
    // Frames that allocate are not folded.
    const allocating = Object.fromEntries(
      Array.from({ length: 150 }, (_, index) => [deep("lib::f", 2 * index + 1), 1]),
    );
    const stage = await open(
      [sampleRun()],
      flameOf(() => ({ [`${deep("lib::f")};body;${deep("step")}`]: 900, ...allocating })),
    );
    const expectInView = () =>
      eventually(async () => {
        const [block, graph] = [await stage.selectedBlock.boundingBox(), await stage.flame.boundingBox()];
        assert.ok(block && graph && block.y >= graph.y - 1 && block.y + block.height <= graph.y + graph.height + 1);
        assert.match(await selectedColor(stage), / 255$/);
      });
    await eventually(async () => assert.ok((await stage.flame.evaluate((graph) => -graph.scrollTop)) > 6000));
    await stage.flame.press("ArrowUp");
    await stage.expectSelectedBlock(/^body,/);
    await expectInView();
    await stage.findBlock("step299");
    await expectInView();
  });

  it("draws in device pixels, sets the user's frames apart and follows the theme", async () => {
    const stage = await open([sampleRun()], replies, { deviceScaleFactor: 2 });
    const expectColor = (isExpected: (red: number, blue: number) => boolean) =>
      eventually(async () => {
        const [red = 0, , blue = 0, alpha] = (await selectedColor(stage)).split(" ").map(Number);
        assert.ok(alpha === 255 && isExpected(red, blue), `red ${red}, blue ${blue}`);
      });
    await stage.findBlock("parse");
    await expectColor((red, blue) => red > blue + 80);
    await stage.findBlock("std::grow");
    await expectColor((red, blue) => red < blue && red > 180);
    await stage.window.evaluate(() => window.setPanelTheme("dark"));
    await expectColor((red, blue) => red < blue && red < 100);
    const canvas = stage.window.locator("canvas");
    assert.equal(await canvas.evaluate((each: HTMLCanvasElement) => each.width / each.clientWidth), 2);
  });

  it("keeps a hostile name as text", async () => {
    const hostile = "<img src=x onerror=alert(1)>\u202Eevil\u001B[0m";
    const stage = await open(
      [sampleRun({ title: hostile })],
      flameOf(() => ({ [hostile]: 100 })),
    );
    await stage.hoverBlock("evil");
    await expectText(stage.hoverCard, /^<img src=x onerror=alert\(1\)>\uFFFDevil\uFFFD\[0m/);
    await expectText(stage.header.getByRole("heading"), /^<img src=x/);
    assert.equal(await stage.window.locator("img").count(), 0);
  });
});
