// Numbers as text. What a run could not measure is never written as zero.

import type { MetricTotal, Query, RunInfo } from "../../protocol/generated/messages.js";
import { printable } from "./text.js";

export type Certainty = "exact" | "estimate" | "lower-bound";

const grouped = new Intl.NumberFormat("en-US");
const byteUnits = ["kB", "MB", "GB", "TB", "PB", "EB"];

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

/** As the daemon writes them in a hint or a terminal. */
export function formatBytes(bytes: number): string {
  if (Math.abs(bytes) < 1000) return `${bytes} B`;
  let value = bytes / 1000;
  let unit = 0;
  for (; Math.abs(value) >= 999.95 && unit < byteUnits.length - 1; unit++) value /= 1000;
  // The daemon rounds an exact tie to the even digit, and `toFixed` rounds it up. They differ only at a quarter.
  if (Math.abs(value) % 1 === 0.25) value -= Math.sign(value) * 0.01;
  return `${value.toFixed(1)} ${byteUnits[unit] ?? ""}`;
}

const millisecondsPer = new Map([
  ["nanoseconds", 1e-6],
  ["microseconds", 1e-3],
  ["milliseconds", 1],
  ["seconds", 1000],
]);
const timeUnits = [
  { name: "h", milliseconds: 3_600_000, from: 36_000_000 },
  { name: "s", milliseconds: 1000, from: 999.5 },
  { name: "ms", milliseconds: 1, from: 0.9995 },
  { name: "µs", milliseconds: 1e-3, from: 0.9995e-3 },
];

/** Time with three digits, or with as many as it takes to tell it from a moment `stepMs` away. */
export function formatTime(milliseconds: number, stepMs = Infinity): string {
  if (milliseconds === 0) return "0";
  const unit = timeUnits.find(({ from }) => Math.abs(milliseconds) >= from) ?? { name: "ns", milliseconds: 1e-6 };
  const value = milliseconds / unit.milliseconds;
  const decimals = Math.max(
    0,
    2 - Math.floor(Math.log10(Math.abs(value))),
    Math.ceil(-Math.log10(stepMs / unit.milliseconds)) + 1,
  );
  return `${Number(value.toFixed(Math.min(decimals, 9)))} ${unit.name}`;
}

/** `1.2 ms – 3.4 ms` */
export function formatTimeRange(fromMs: number, toMs: number): string {
  return `${formatTime(fromMs, toMs - fromMs)} – ${formatTime(toMs, toMs - fromMs)}`;
}

/** What a column of this metric holds, in a word. */
export function quantityOf({ unit, label }: MetricTotal): string {
  if (millisecondsPer.has(unit)) return "time";
  if (unit !== "count") return printable(unit);
  return /objects/i.test(label) ? "objects" : printable(label.toLowerCase());
}

export function formatValue(value: number, unit: string): string {
  if (unit === "bytes") return formatBytes(Math.round(value));
  if (unit === "percent") return `${value >= 0.05 ? "+" : ""}${formatCount(Number(value.toFixed(1)) || 0)}%`;
  const scale = millisecondsPer.get(unit);
  if (scale !== undefined) return formatTime(value * scale);
  return unit === "count" ? formatCount(value) : `${formatCount(value)} ${printable(unit)}`;
}

/** Rounding never turns something into nothing, or a part into the whole. A difference's shares can be any number. */
export function formatPercent(percent: number): string {
  if (percent === 0) return "0%";
  if (percent < 0) return percent > -0.05 ? ">-0.1%" : `-${formatPercent(-percent)}`;
  if (percent >= 100 - 1e-9) return `${formatCount(Math.round(percent))}%`;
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

/** A date and time as the user's system writes them. */
export function formatMoment(unixMs: number): string {
  return new Date(unixMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

const certaintySigns: Record<Certainty, string> = { exact: "", estimate: "≈ ", "lower-bound": "≥ " };

/** A measured value with what is known about it: `1.2 MB`, `≈ 1.2 MB`, `≥ 1.2 MB` or `unknown`. */
export function formatMeasured(value: number | undefined, unit: string, certainty: Certainty): string {
  if (value === undefined || (value === 0 && certainty === "lower-bound")) return "unknown";
  return certaintySigns[certainty] + formatValue(value, unit);
}

/** A benchmark's average, in which a rare allocation must not round to none: `48 B/op`, `0.25/op`. */
export function formatPerOperation(value: number, unit: string, certainty: Certainty): string {
  const rounded = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  const amount = unit === "bytes" ? formatBytes(rounded) : formatValue(rounded, unit);
  const isTiny = value > 0 && value < 0.001;
  return `${certaintySigns[certainty]}${isTiny ? `<0.001${unit === "bytes" ? " B" : ""}` : amount}/op`;
}

/** Writes the values of one of a run's metrics, or of its default one. */
export function measurerOf(run: RunInfo, metric: string | undefined): (value: number | undefined) => string {
  const unit = metricOf(run, { metric })?.unit ?? "count";
  return (value) => formatMeasured(value, unit, certaintyOf(run));
}
