// The daemon is the oracle: where nothing was pruned, an exported file must answer as it does.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, before, describe, it } from "node:test";

import type { Calls } from "../../../editors/panel/host.js";
import type { Query, TreeParams } from "../../../protocol/generated/messages.js";
import { needs, tools } from "../support/tools.js";
import { hostOf, type Offline } from "./exported.js";
import { post } from "./http.js";
import { Installation } from "./installation.js";
import { largeProfile, recordInventory } from "./profiles.js";

const run = "1";

/** What a person would see of a view: a line for each row or block. */
function outline(view: unknown): string[] {
  const { rows, nodes, ...rest } = view as Partial<Record<"rows" | "nodes", Record<string, unknown>[]>>;
  const line = (values: Record<string, unknown>, fields: string) =>
    fields
      .split(" ")
      .filter((field) => values[field] !== undefined && values[field] !== false)
      .map(
        (field) => `${field}=${typeof values[field] === "number" ? values[field].toFixed(3) : String(values[field])}`,
      )
      .join(" ");
  const figures = "depth name self total total_objects is_match";
  return [
    line(rest, "row_count ancestors hot_path hot_row zoomed matched"),
    ...(rows ?? []).map((row) => line(row, `${figures} has_children is_expanded is_hot max_bytes objects`)),
    ...(nodes ?? []).map((block) => line(block, `${figures} parent start width`)),
  ];
}

describe("an exported file's answers", needs(tools.heaplight), () => {
  let installed: Installation;
  let server: URL;
  let offline: Offline;
  let loadItems: string[];

  async function check<Method extends keyof Calls>(method: Method, params: Omit<Calls[Method]["params"], "run">) {
    const { status, body } = await post(server, method.replace("heaplight/", ""), { run, ...params });
    assert.equal(status, 200, body);
    const answer = await offline.request(method, { run, ...params });
    assert.deepEqual(outline(answer), outline(JSON.parse(body)));
  }

  before(async () => {
    installed = await Installation.withPanel();
    const inventory = await recordInventory(installed.folder);
    server = (await installed.view([inventory, "--no-browser"])).url;
    offline = await hostOf(await installed.exportHtml(inventory));
    const { rows } = await offline.request("heaplight/tree", { run, query: { filter: "load_items" } });
    loadItems = rows.slice(0, rows.findIndex((row) => row.is_match) + 1).map((row) => row.key);
    assert.ok(loadItems.length > 1);
  });

  after(() => installed.remove());

  it("are the daemon's for the flame, at any zoom and search", async () => {
    const queries: Query[] = [{}, { filter: "ITEM" }, { metric: "inuse_space" }, { just_my_code: true }];
    for (const query of queries) {
      for (const zoom of [[], loadItems, [...loadItems, "gone"]]) {
        for (const min_share of [0.001, 0.3]) await check("heaplight/flame", { query, zoom, min_share });
      }
    }
  });

  it("are the daemon's for trees that are opened, closed, sorted, paged and filtered", async () => {
    const shapes: Omit<TreeParams, "run">[] = [
      {},
      { expanded: [loadItems] },
      { collapsed: [loadItems.slice(0, -1)] },
      { expand_all: true, offset: 9, limit: 5 },
      { expand_all: true, sort: "name" },
      { expand_all: true, sort: "total_objects", ascending: true },
      { expand_all: true, hide_below_percent: 10 },
      { invert: true },
      { query: { filter: "make_unique" } },
      { query: { metric: "alloc_objects", just_my_code: true } },
      { show_hot_path: true },
      { expand_hot_path: loadItems, show_hot_path: true },
    ];
    for (const shape of shapes) await check("heaplight/tree", shape);
    await check("heaplight/functions", {});
    await check("heaplight/functions", { query: { filter: "load_items" } });
  });

  it("are the daemon's for lists that are sorted, paged and filtered", async () => {
    for (const method of ["heaplight/methods", "heaplight/lines", "heaplight/types"] as const) {
      await check(method, { sort: "self" });
      await check(method, { sort: "total_objects", offset: 1, limit: 2 });
      await check(method, { sort: "total", ascending: true, query: { filter: "item" } });
    }
  });

  it("are the daemon's for the details of a function and of a type", async () => {
    const key = loadItems.at(-1) ?? "";
    for (const method of ["heaplight/callers", "heaplight/callees", "heaplight/peek", "heaplight/source"] as const) {
      await check(method, { function: key });
    }
    await check("heaplight/types", { query: { within: key } });
    await check("heaplight/sizes", { path: loadItems });
    const [line] = (await offline.request("heaplight/lines", { run })).rows;
    await check("heaplight/sizes", { line: line?.source });
    const [type] = (await offline.request("heaplight/types", { run })).rows;
    await check("heaplight/tree", { invert: true, query: { type: type?.key } });
  });

  it("fit a large profile in a few megabytes, add up, and say what is missing", async () => {
    const page = await installed.exportHtml(installed.write("large.folded", largeProfile()));
    assert.ok(statSync(page).size < 5e6, `${statSync(page).size} bytes`);
    const large = await hostOf(page);
    const [info] = (await large.request("heaplight/runs", undefined)).runs;
    assert.match(info?.notes.at(-1)?.next_step ?? "", /^Left out: calls with less than [\d.]+%.* of [\d,]+ functions/);

    const { nodes } = await large.request("heaplight/flame", { run, min_share: 0 });
    const leaves = nodes.reduce((sum, node) => sum + (node.is_remainder ? node.total : node.self), 0);
    assert.equal(leaves, info?.totals[0]?.total);
    const [smallest] = (await large.request("heaplight/methods", { run, sort: "total", ascending: true })).rows;
    await assert.rejects(large.request("heaplight/callers", { run, function: smallest?.key ?? "" }), /left out/);
  });
});
