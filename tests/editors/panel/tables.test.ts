import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { MethodsParams, PageParams, Tree, TreeParams } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { knowsAll, sampleBranch, sampleFlame, sampleFrame, sampleRun } from "./samples.js";
import { type Replies, useStage } from "./stage.js";

const rowCount = 100_000;

function indicesOf({ offset = 0, limit = rowCount }: PageParams, count: number): number[] {
  assert.ok(limit <= 500, "A table asks for a page, never for every row.");
  return Array.from({ length: Math.min(limit, count - offset) }, (_, index) => offset + index);
}

/** `main` calls `load`, which calls all the rest. */
function wideTree(params: TreeParams): Tree {
  const isOpen = !params.collapsed?.some((id) => id.join(";") === "main;load");
  const top = [sampleBranch("main", 0, "open"), sampleBranch("load", 1, isOpen ? "open" : "closed")];
  const count = isOpen ? rowCount : top.length;
  return {
    metric: "alloc_space",
    rows: indicesOf(params, count).map((index) => top[index] ?? sampleBranch(`f${index}`, 2, "leaf")),
    row_count: count,
    ancestors: ["main", "load"].slice(0, params.offset ?? 0),
  };
}

function treeOf(...names: string[]): Tree {
  const rows = names.map((name, depth) => sampleBranch(name, depth, depth < names.length - 1 ? "open" : "leaf"));
  return { metric: "alloc_space", rows, row_count: rows.length, ancestors: [] };
}

const replies: Replies = {
  "heaplight/flame": () => sampleFlame({ main: 100 }),
  "heaplight/tree": (params) => (params.query?.filter ? treeOf() : wideTree(params)),
  "heaplight/methods": (params) => ({
    metric: "alloc_space",
    rows: indicesOf(params, rowCount).map((index) =>
      sampleFrame(`f${params.ascending ? rowCount - 1 - index : index}`),
    ),
    row_count: rowCount,
  }),
  "heaplight/callers": (params) => treeOf(params.function, `caller_of_${params.function}`),
  "heaplight/callees": (params) => treeOf(params.function, `callee_of_${params.function}`),
};

describe("the tables", needs(tools.chromium), () => {
  const open = useStage();

  it("walk a tree of 100,000 rows by keyboard, with few elements", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.root.getByRole("tab", { name: "Flame Graph" }).press("ArrowRight");
    await expectText(stage.rows("Call Tree").first(), "main main.cpp:4 0.1% 1.0 kB 0 B");
    const selected = stage.selectedRow("Call Tree");
    await stage.table("Call Tree").press("End");
    await expectText(selected, /^f99999 /);
    assert.ok((await stage.window.locator(".table-row").count()) < 150);
    await stage.press("ArrowUp", "Enter");
    await stage.expectOpened("/src/f99998.cpp:6 focus");
  });

  it("go to a parent that is pages away, and collapse and expand it", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.showTab("Call Tree");
    await stage.rows("Call Tree").first().waitFor();
    await stage.table("Call Tree").evaluate((table) => (table.scrollTop = 22 * 700));
    await stage.window.getByText("f705", { exact: true }).click();
    await stage.press("ArrowLeft");
    await expectText(stage.selectedRow("Call Tree"), /^load /);
    await stage.press("ArrowLeft");
    await eventually(async () => assert.equal(await stage.rows("Call Tree").count(), 2));
    await stage.selectedRow("Call Tree").locator(".twisty").click();
    await expectText(stage.rows("Call Tree").nth(2), /^f2 /);
  });

  it("open the source from a row's link or a double click", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.showTab("Call Tree");
    await stage.window.getByRole("link", { name: "load.cpp:4" }).click();
    await stage.window.getByText("f3", { exact: true }).dblclick();
    await stage.expectOpened("/src/load.cpp:4 reveal", "/src/f3.cpp:2 reveal");
  });

  it("say when a filter leaves nothing", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.showTab("Call Tree");
    await stage.search.fill("nothing");
    await stage.table("Call Tree").locator("[data-empty]").waitFor({ state: "attached" });
    assert.equal(await stage.rows("Call Tree").count(), 0);
  });

  it("have the daemon sort the methods, by objects at first", async () => {
    const orders: string[] = [];
    const methods = (params: MethodsParams) => {
      const order = `${params.sort ?? ""} ${params.ascending ? "up" : "down"}`;
      if (orders.at(-1) !== order) orders.push(order);
      return replies["heaplight/methods"]?.(params) ?? assert.fail();
    };
    const stage = await open([sampleRun()], { ...replies, "heaplight/methods": methods });
    await stage.showTab("Method List");
    await expectText(stage.rows("Method List").first(), /^f0 /);
    const totalBytes = stage.table("Method List").getByRole("button", { name: "Total bytes" });
    await totalBytes.click();
    await totalBytes.click();
    await expectText(stage.rows("Method List").first(), /^f99999 /);
    await expectText(stage.window.locator('[aria-sort="ascending"]'), "Total bytes");
    assert.deepEqual(orders, ["self_objects down", "total_bytes down", "total_bytes up"]);
  });

  it("show the selected method's back traces and merged callees", async () => {
    const stage = await open([sampleRun()], replies);
    await stage.showTab("Method List");
    await expectText(stage.rows("Back Traces").nth(1), /^caller_of_f0 /);
    await stage.table("Method List").press("ArrowDown");
    await expectText(stage.rows("Back Traces").nth(1), /^caller_of_f1 /);
    await stage.showTab("Merged Callees");
    await stage.window.getByText("callee_of_f1", { exact: true }).click();
    await stage.button("Open callee_of_f1.cpp:12").click();
    await stage.expectOpened("/src/callee_of_f1.cpp:12 focus");
  });

  it("mark each kind of type with its icon", async () => {
    const kinds = ["value", "reference", "value_array", "reference_array", undefined] as const;
    const rows = kinds.map((kind, index) => ({ ...sampleFrame(`Type${index}`), kind }));
    const types = () => ({ metric: "alloc_space", rows, row_count: rows.length });
    const stage = await open([sampleRun({ knows: knowsAll })], { ...replies, "heaplight/types": types });
    await stage.showTab("Types");
    await stage.rows("Types").last().waitFor();
    const icons = stage.table("Types").getByRole("img");
    assert.deepEqual(await icons.evaluateAll((each) => each.map((icon) => icon.getAttribute("title"))), [
      "Value type",
      "Reference type",
      "Array of values",
      "Array of references",
    ]);
    await stage.screenshot("type-kinds");
  });

  it("fit a narrow split", async () => {
    const stage = await open([sampleRun()], replies, { viewport: { width: 340, height: 500 } });
    await stage.showTab("Call Tree");
    await stage.rows("Call Tree").first().waitFor();
    for (const part of [stage.window.locator(".panel"), stage.table("Call Tree")]) {
      assert.equal(await part.evaluate((each) => each.scrollWidth - each.clientWidth), 0);
    }
  });
});
