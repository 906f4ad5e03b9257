import type { MetricTotal, RunInfo } from "../../../protocol/generated/messages.js";
import { comparedTotal, trendElement } from "../change.js";
import { element } from "../dom.js";
import { certaintyOf, formatCount, formatMeasured, formatPerOperation, formatValue } from "../figures.js";
import { printable } from "../text.js";

const mostInOneRow = 6;
/** The first to give way when there is little room. Their bytes stay. */
const minorMetrics = ["inuse_objects", "leak_objects"];

/** The entries of the header's list of totals. `compared` holds the same with a baseline's, or nothing. */
export function totalEntries(run: RunInfo, compared: MetricTotal[], metric: string | undefined): HTMLElement[] {
  const certainty = certaintyOf(run);
  const isCrowded = run.totals.length > mostInOneRow;
  return run.totals.map(({ name, label, total, unit, error_bound, per_operation }) => {
    // A cut-off file may end before the run's first allocation.
    const isUnknown = run.state === "incomplete" && total === 0;
    const text = printable(formatMeasured(isUnknown ? undefined : total, unit, certainty));
    const title = unit === "bytes" && total > 0 ? `${formatCount(total)} bytes` : "";
    const value = element("dd", { title }, text);
    if (error_bound) value.append(" ", boundElement(error_bound, unit));
    const pair = compared.find((each) => each.name === name);
    if (pair && text !== "unknown") value.append(" ", trendElement(comparedTotal(pair), unit, certainty));
    const attributes = {
      class: name === metric ? "is-chosen" : isCrowded && minorMetrics.includes(name) ? "is-minor" : "",
    };
    if (per_operation !== undefined && text !== "unknown") {
      const average = formatPerOperation(per_operation, unit, certainty);
      value.append(" ", element("small", { class: "per-operation", title: "For each operation" }, average));
    }
    return element("div", attributes, element("dt", {}, printable(label)), value);
  });
}

function boundElement(bound: number, unit: string): HTMLElement {
  const amount = formatValue(bound, unit);
  return element("small", { title: `The true value may be up to ${amount} higher.` }, `+ up to ${amount}`);
}
