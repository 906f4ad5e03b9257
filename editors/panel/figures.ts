// Numbers as text. What a run could not measure is never written as zero.

import type { MetricTotal, Query, RunInfo } from "../../protocol/generated/messages.js";

export type Certainty = "exact" | "estimate" | "lower-bound";

const grouped = new Intl.NumberFormat("en-US");
const byteUnits = ["kB", "MB", "GB", "TB", "PB"];

export function certaintyOf(run: RunInfo): Certainty {
  if (run.notes.some((note) => note.level === "undercount")) return "lower-bound";
  return run.sample_bytes === undefined ? "exact" : "estimate";
}

/** The metric that a query selects in a run, which has none until it has a profile. */
export function metricOf(run: RunInfo, query: Query): MetricTotal | undefined {
  return run.totals.find((metric) => metric.name === query.metric) ?? run.totals[0];
}

export function formatCount(count: number): string {
  return grouped.format(count);
}

/** As the daemon writes them in a terminal. */
export function formatBytes(bytes: number): string {
  if (Math.abs(bytes) < 1000) return `${bytes} B`;
  let value = bytes / 1000;
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit < byteUnits.length - 1; unit++) value /= 1000;
  return `${value.toFixed(Math.abs(value) < 99.95 ? 1 : 0)} ${byteUnits[unit] ?? ""}`;
}

export function formatValue(value: number, unit: string): string {
  if (unit === "bytes") return formatBytes(value);
  return unit === "count" ? formatCount(value) : `${formatCount(value)} ${unit}`;
}

/** Rounding never turns something into nothing, or a part into the whole. */
export function formatPercent(percent: number): string {
  if (percent <= 0) return "0%";
  if (percent >= 100) return "100%";
  if (percent < 0.05) return "<0.1%";
  return `${Math.min(percent, 99.9).toFixed(1)}%`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1) return "<1 ms";
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const certaintySigns: Record<Certainty, string> = { exact: "", estimate: "≈ ", "lower-bound": "≥ " };

/** A measured value with what is known about it: `1.2 MB`, `≈ 1.2 MB`, `≥ 1.2 MB` or `unknown`. */
export function formatMeasured(value: number | undefined, unit: string, certainty: Certainty): string {
  if (value === undefined || (value === 0 && certainty === "lower-bound")) return "unknown";
  return certaintySigns[certainty] + formatValue(value, unit);
}
