// How a figure differs from its baseline, in words and as a colour's name.

import type { Costs, MetricTotal } from "../../protocol/generated/messages.js";
import { element } from "./dom.js";
import { type Certainty, formatCount, formatValue } from "./figures.js";

export type Trend = "new" | "grew" | "same" | "shrank" | "gone";

/** A row, a node or a run's total. It has no change without a baseline. */
export type Compared = Pick<Costs, "total" | "total_change" | "change_percent">;

export function comparedTotal({ total, baseline_total, change_percent }: MetricTotal): Compared {
  return { total, change_percent, total_change: baseline_total === undefined ? undefined : total - baseline_total };
}

export function trendOf({ total, total_change }: Compared): Trend {
  if (!total_change) return "same";
  if (total === total_change) return "new";
  if (total === 0) return "gone";
  return total_change > 0 ? "grew" : "shrank";
}

function signOf(change: number): string {
  return change < 0 ? "−" : "+";
}

/** `−1.2 MB`. The difference of two bounds is no bound, so whatever is not exact is an estimate. */
export function formatChange(change: number, unit: string, certainty: Certainty): string {
  if (change === 0) return "0";
  return `${certainty === "exact" ? "" : "≈ "}${signOf(change)}${formatValue(Math.abs(change), unit)}`;
}

/** `−92%` or `new`, and empty for no change. Rounding turns no change into none, and no remainder into nothing. */
export function formatTrend(compared: Compared): string {
  const trend = trendOf(compared);
  const percent = compared.change_percent;
  if (trend === "new") return trend;
  if (trend === "same" || percent === undefined) return "";
  const size = Math.abs(percent);
  if (size < 0.05) return `${signOf(percent)}<0.1%`;
  const isNearlyGone = trend === "shrank" && size >= 99.5 && size < 100;
  const digits = size < 0.95 || isNearlyGone ? Math.min(size, 99.9).toFixed(1) : formatCount(Math.round(size));
  return `${signOf(percent)}${digits}%`;
}

/** The class that colours a change: red for more, and blue for less. */
export function changeClass(change: number | undefined): string {
  if (!change) return "";
  return change > 0 ? "is-more" : "is-less";
}

/** The percentage in its colour, with the amount as its tooltip. */
export function trendElement(compared: Compared, unit: string, certainty: Certainty): HTMLElement {
  const change = compared.total_change ?? 0;
  const title = change ? `${formatChange(change, unit, certainty)} from the baseline` : "";
  return element("span", { class: `trend ${changeClass(change)}`, title }, formatTrend(compared));
}
