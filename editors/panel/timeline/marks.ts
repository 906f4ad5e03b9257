// The moments at which the user told the run something.

import type { TimelineMark } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { formatTime } from "../figures.js";
import { printable } from "../text.js";

/** A leak hunt leaves many of these, so on the chart they go by the names of their buttons. */
const shortLabels = new Map([
  ["snapshot", "Snapshot"],
  ["reset", "Reset"],
  ["collect", "GC"],
]);

/** The style sheet gives each control a colour, a line and a height of its own. */
export function markElement({ control, label }: TimelineMark, percent: number): HTMLElement {
  const name = element("span", {}, shortLabels.get(control) ?? printable(label));
  const mark = element("div", { class: "timeline-mark", "data-control": control }, name);
  mark.classList.toggle("is-late", percent > 80);
  mark.style.left = `${percent}%`;
  return mark;
}

/** A line of the readout. */
export function markReading({ control, label, time_ms }: TimelineMark): HTMLElement {
  const text = `${printable(label)} at ${formatTime(time_ms, 100)}`;
  return element("div", { class: "swatch mark-reading", "data-control": control }, text);
}
