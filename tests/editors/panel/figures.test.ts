import assert from "node:assert/strict";
import { test } from "node:test";

import { formatBytes, formatDuration, formatMeasured, formatPercent } from "../../../editors/panel/figures.js";

test("bytes move to the next unit before they round to a thousand", () => {
  assert.deepEqual([0, 999, 1000, 999_499, 999_500, 1_234_567_890].map(formatBytes), [
    "0 B",
    "999 B",
    "1.0 kB",
    "999 kB",
    "1.0 MB",
    "1.2 GB",
  ]);
});

test("a percentage never rounds to nothing or to everything", () => {
  assert.deepEqual([0, 0.001, 12.34, 99.99, 100].map(formatPercent), ["0%", "<0.1%", "12.3%", "99.9%", "100%"]);
});

test("a duration takes the unit that suits it", () => {
  assert.deepEqual([0.2, 38.4, 1500, 119_700].map(formatDuration), ["<1 ms", "38 ms", "1.5 s", "2 min 0 s"]);
});

test("what is unknown is never zero, and an estimate says so", () => {
  assert.equal(formatMeasured(0, "bytes", "exact"), "0 B");
  assert.equal(formatMeasured(undefined, "bytes", "exact"), "unknown");
  assert.equal(formatMeasured(0, "count", "lower-bound"), "unknown");
  assert.equal(formatMeasured(12_000, "count", "lower-bound"), "≥ 12,000");
  assert.equal(formatMeasured(12_000, "bytes", "estimate"), "≈ 12.0 kB");
});
