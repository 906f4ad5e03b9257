import assert from "node:assert/strict";
import { test } from "node:test";

import { snapRange, stepBoundary } from "../../../editors/panel/timeline/epochs.js";

const ends = [10, 20, 100];

test("a range snaps to the nearest boundaries, whichever way it was dragged", () => {
  assert.deepEqual(snapRange(ends, 70, 12), { fromMs: 10, toMs: 100 });
  assert.deepEqual(snapRange(ends, -5, 18), { fromMs: 0, toMs: 20 });
});

test("a range within one epoch becomes that epoch", () => {
  assert.deepEqual(snapRange(ends, 22, 25), { fromMs: 20, toMs: 100 });
  assert.deepEqual(snapRange(ends, 150, 160), { fromMs: 20, toMs: 100 });
  assert.equal(snapRange([], 1, 2), undefined);
});

test("a step stops at the first and the last boundary", () => {
  assert.deepEqual(
    [0, 15, 100].map((time) => stepBoundary(ends, time, 1)),
    [10, 20, 100],
  );
  assert.deepEqual(
    [0, 15, 100].map((time) => stepBoundary(ends, time, -1)),
    [0, 10, 20],
  );
});
