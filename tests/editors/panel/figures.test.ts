import assert from "node:assert/strict";
import { test } from "node:test";

import {
  formatBytes,
  formatDuration,
  formatMeasured,
  formatPercent,
  formatPerOperation,
  formatTimeRange,
  formatValue,
} from "../../../editors/panel/figures.js";

test("bytes move to the next unit before they round to a thousand", () => {
  assert.deepEqual([0, 999, 1000, 999_949, 999_950, 1_234_567_890].map(formatBytes), [
    "0 B",
    "999 B",
    "1.0 kB",
    "999.9 kB",
    "1.0 MB",
    "1.2 GB",
  ]);
});

test("bytes have the digits that the daemon gives them in a hint, even at a tie", () => {
  assert.deepEqual([254_240, 1250, -1250, 1750].map(formatBytes), ["254.2 kB", "1.2 kB", "-1.2 kB", "1.8 kB"]);
});

test("a rare allocation in a benchmark does not round to none for each operation", () => {
  const counts = [0, 0.00001, 0.25, 2, 1234.4].map((value) => formatPerOperation(value, "count", "exact"));
  assert.deepEqual(counts, ["0/op", "<0.001/op", "0.25/op", "2/op", "1,234/op"]);
  assert.equal(formatPerOperation(48.004, "bytes", "estimate"), "≈ 48 B/op");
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

test("an imported unit reads well, and so does a negative value", () => {
  const nanoseconds = [0, 12, 1500, 10_000_000, 999_900_000, -2_340_000_000];
  assert.deepEqual(
    nanoseconds.map((value) => formatValue(value, "nanoseconds")),
    ["0", "12 ns", "1.5 µs", "10 ms", "1 s", "-2.34 s"],
  );
  assert.equal(formatValue(-1_500_000, "bytes"), "-1.5 MB");
  assert.equal(formatValue(1200, "cycles\u001B"), "1,200 cycles\uFFFD");
  assert.deepEqual([-12.34, -0.001, 250].map(formatPercent), ["-12.3%", ">-0.1%", "250%"]);
});

test("the ends of a time range have the digits that tell them apart", () => {
  assert.equal(formatTimeRange(0, 1.234), "0 – 1.23 ms");
  assert.equal(formatTimeRange(61_200, 61_250), "61.2 s – 61.25 s");
});
