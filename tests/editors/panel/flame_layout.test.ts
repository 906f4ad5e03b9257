import assert from "node:assert/strict";
import { test } from "node:test";

import { fitLabel, labelOf } from "../../../editors/panel/flame/labels.js";
import { FlameLayout, idOf } from "../../../editors/panel/flame/layout.js";
import type { Flame } from "../../../protocol/generated/messages.js";
import { sampleFlame } from "./samples.js";

const framework = "t::a;t::b;t::c";

/** `expected` lists the rows from the bottom. */
function checkRows(flame: Flame, ...expected: string[]): void {
  const rows = new FlameLayout(flame, true).rows.map((row) => row.map(labelOf).join(" "));
  assert.deepEqual(rows, ["all", ...expected]);
}

test("the frames that only lead to the user's code share a row", () => {
  checkRows(
    sampleFlame({ [`${framework};body`]: 200, [`${framework};setup`]: 100 }),
    "3 framework frames",
    "body setup",
  );
});

test("each thread's frames before the user's code share a row", () => {
  checkRows(
    sampleFlame({ [`${framework};body`]: 900, "p::a;p::b;p::c;p::d;resumed": 90, "f::a;f::b;f::c": 10 }),
    "3 framework frames 4 framework frames f::a",
    "body resumed f::b",
    "f::c",
  );
  checkRows(
    sampleFlame({ [`${framework};body`]: 900, "t::a;u::b;setup": 100 }),
    "t::a",
    "t::b u::b",
    "t::c setup",
    "body",
  );
});

test("the user's main stays between two folds, and a prebuilt one joins them", () => {
  const flame = sampleFlame({ [`c::a;c::b;c::c;main;${framework};body`]: 100 });
  checkRows(flame, "3 framework frames", "main", "3 framework frames", "body");
  const nodes = flame.nodes.map((node) => (node.name === "main" ? { ...node, source: undefined } : node));
  checkRows({ ...flame, nodes }, "7 framework frames", "body");
});

test("library frames that the user's code calls are not folded", () => {
  checkRows(sampleFlame({ [`body;${framework}`]: 100 }), "body", "t::a", "t::b", "t::c");
});

test("a frame that allocates, matches or is zoomed into is not folded", () => {
  const stacks = { [`${framework};body`]: 100 };
  const unfolded = ["t::a", "t::b", "t::c", "body"];
  checkRows(sampleFlame({ ...stacks, "t::a;t::b": 100 }), ...unfolded);
  checkRows(sampleFlame(stacks, [], "t::b"), ...unfolded);
  checkRows(sampleFlame(stacks, ["t::a", "t::b"]), ...unfolded);
});

test("a block has the same id whether or not the frames under it are folded", () => {
  const flame = sampleFlame({ [`${framework};body;parse`]: 200, [`${framework};setup;parse`]: 100 });
  const id = ["t::a", "t::b", "t::c", "setup", "parse"];
  for (const fold of [true, false]) {
    const layout = new FlameLayout(flame, fold);
    const block = layout.find(id);
    assert.ok(block);
    assert.deepEqual(idOf(block), id);
    assert.equal(layout.at(block.row, 0.9), block);
    assert.equal(layout.find([...id, "gone"]), undefined);
  }
});

test("a label loses its scopes before its name", () => {
  const fit = (room: number) => fitLabel("std::vector<…>::push_back", room, (text) => text.length);
  assert.deepEqual([25, 24, 10, 5, 2].map(fit), [
    "std::vector<…>::push_back",
    "vector<…>::push_back",
    "push_back",
    "push…",
    "",
  ]);
});
