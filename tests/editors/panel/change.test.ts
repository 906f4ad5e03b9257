import assert from "node:assert/strict";
import { test } from "node:test";

import { formatChange, formatTrend, trendOf } from "../../../editors/panel/change.js";

function compared(before: number, total: number) {
  return {
    total,
    total_change: total - before,
    change_percent: before ? (100 * (total - before)) / before : undefined,
  };
}

test("a change is told by its trend and its percentage", () => {
  const cases = [
    [1000, 80, "shrank −92%"],
    [1000, 1004, "grew +0.4%"],
    [10, 1000, "grew +9,900%"],
    [1000, 1000, "same "],
    [0, 5, "new new"],
    [5, 0, "gone −100%"],
  ] as const;
  for (const [before, after, text] of cases) {
    assert.equal(`${trendOf(compared(before, after))} ${formatTrend(compared(before, after))}`, text);
  }
  assert.equal(formatTrend({ total: 5 }), "");
});

test("rounding hides neither a small change nor a small remainder", () => {
  assert.equal(formatTrend(compared(1e6, 1e6 + 1)), "+<0.1%");
  assert.equal(formatTrend(compared(1000, 3)), "−99.7%");
  assert.equal(formatTrend(compared(1e6, 1)), "−99.9%");
});

test("the change of what is not exact is an estimate", () => {
  assert.equal(formatChange(-1_200_000, "bytes", "exact"), "−1.2 MB");
  assert.equal(formatChange(3000, "count", "lower-bound"), "≈ +3,000");
});
