// What a runtime with generations adds to the panel: pie charts of types, and its other builds. Writes build/screenshots.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";

import type {
  CollectionList,
  CollectionsParams,
  ProfileTestParams,
  TypeKind,
  TypeRow,
  TypeSlice,
} from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, repository, tools } from "../support/tools.js";
import { knowsAll, sampleFlame, sampleFrame, sampleRun } from "./samples.js";
import { type Replies, type Stage, useStage } from "./stage.js";

const kinds: Record<string, TypeKind> = {
  "int (boxed)": "value",
  "byte[]": "value_array",
  "Order[]": "reference_array",
};
const markup = "List<img src=x>";

function slices(percents: Record<string, number>): TypeSlice[] {
  return Object.entries(percents).map(([label, percent]) => {
    const figures = { value: 100 * percent, percent };
    if (label === "Other types") return { name: "", label, ...figures };
    return { name: `Shop.${label}`, label, kind: kinds[label] ?? "reference", ...figures };
  });
}

const fates = [
  {
    collected: slices({ "int (boxed)": 40, string: 20, "byte[]": 15, [markup]: 10, Order: 8, "Other types": 7 }),
    survived: slices({ Order: 50, "Order[]": 20, Line: 12, Cart: 9, Price: 6, "Other types": 3 }),
  },
  { collected: [], survived: slices({ Order: 100 }) },
];

function collections({ selected = 1, query }: CollectionsParams): CollectionList {
  const rows = fates.map(({ collected }, index) => ({
    number: index + 1,
    time_ms: index,
    phases: [],
    generation: 2 * index,
    collected_objects: collected.length && 10_000,
    collected_bytes: collected.length && 240_000,
    survived_objects: 10_000,
    survived_bytes: 400_000,
  }));
  const unit = query?.metric === "alloc_objects" ? "count" : "bytes";
  return { rows, row_count: rows.length, types: { number: selected, unit, ...(fates[selected - 1] ?? assert.fail()) } };
}

/** `Shop.Order` is far beyond the first page. */
const typeNames = [...Array.from({ length: 700 }, (_, index) => `T${index}`), "Shop.Order"];
const types = typeNames.map((name): TypeRow => ({ ...sampleFrame(name), kind: "reference" }));

describe("a runtime with generations in the panel", needs(tools.chromium), () => {
  const openStage = useStage();
  const build = { folder: "/bin", configuration: "Release", preset: "", target: "Shop.Tests", is_private: false };
  const run = sampleRun({
    knows: { ...knowsAll, collections: true },
    build: { ...build, framework: "net10.0", other_configurations: ["Debug"] },
  });

  async function open(replies: Replies = {}): Promise<Stage> {
    const stage = await openStage(
      [run],
      {
        "heaplight/collections": collections,
        "heaplight/flame": () => sampleFlame({ main: 1000 }),
        "heaplight/tree": () => ({ metric: "alloc_space", rows: [], row_count: 0, ancestors: [] }),
        "heaplight/types": ({ offset = 0, limit = Infinity }) => ({
          metric: "alloc_space",
          rows: types.slice(offset, offset + limit),
          row_count: types.length,
        }),
        ...replies,
      },
      { viewport: { width: 780, height: 560 } },
    );
    await stage.showTab("Collections");
    return stage;
  }

  const entry = (stage: Stage, pie: string, type: string) =>
    stage.region(pie).getByRole("button", { name: new RegExp(`^${type} `) });
  const fills = (stage: Stage, pie: string) =>
    stage
      .region(pie)
      .locator(".pie-drawing path")
      .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).fill));

  it("draws the selected collection's types, each in a colour of its own", async () => {
    const stage = await open();
    await expectText(stage.rows("Collections").first(), "1 0.000 s 0 10,000 240.0 kB 10,000 400.0 kB");
    await expectText(entry(stage, "Collected by No. 1", markup), `${markup} 1,000 10.0%`);
    await stage.screenshot("pies");
    for (const theme of ["dark", "high-contrast", "light"] as const) {
      await stage.window.evaluate((kind) => window.setPanelTheme(kind), theme);
      const [collected, survived] = [await fills(stage, "Collected by No. 1"), await fills(stage, "Survived No. 1")];
      assert.equal(collected[4], survived[0]);
      assert.equal(new Set([...collected, ...survived]).size, 10);
      if (theme === "high-contrast")
        await stage.window.screenshot({ path: join(repository, `build/screenshots/panel-pies-${theme}.png`) });
    }
    const [order] = await fills(stage, "Survived No. 1");
    await stage.rows("Collections").last().click();
    await expectText(stage.region("Collected by No. 2"), /Nothing$/);
    assert.deepEqual(await fills(stage, "Survived No. 2"), [order]);
    await stage.root.getByRole("combobox", { name: "Unit of the pie charts" }).selectOption("bytes");
    await expectText(entry(stage, "Survived No. 2", "Order"), "Order 10.0 kB 100%");
  });

  it("picks a type out in both pies, and goes to it by key or click", async () => {
    const stage = await open();
    await entry(stage, "Collected by No. 1", "Order").focus();
    assert.equal(await stage.root.locator(".pie-drawing path:not(.is-dimmed)").count(), 2);
    await stage.press("Enter");
    await stage.expectTab("Types");
    await expectText(stage.selectedRow("Types"), /^Shop\.Order/);
    await stage.press("Home");
    await stage.showTab("Collections");
    await stage
      .region("Survived No. 1")
      .locator(".pie-drawing path")
      .first()
      .click({ position: { x: 20, y: 30 } });
    await expectText(stage.selectedRow("Types"), /^Shop\.Order/);
  });

  it("runs the test again in another configuration", async () => {
    const asked: ProfileTestParams[] = [];
    const stage = await open({ "heaplight.profileTest": (params) => (asked.push(params), run) });
    await expectText(stage.header, /Shop\.Tests · Release · net10\.0/);
    await stage.button("Run as Debug").click();
    await eventually(() =>
      assert.deepEqual(
        asked.map(({ name, build }) => [name, build]),
        [[run.title, "Debug"]],
      ),
    );
  });
});
