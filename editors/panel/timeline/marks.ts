// The moments at which the user told the run something.

import type { TimelineMark } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { formatTime } from "../figures.js";
import { printable } from "../text.js";

/** The style sheet gives each control a colour, a line and a height of its own. */
export function markElement({ control, label }: TimelineMark, percent: number): HTMLElement {
  const name = element("span", {}, printable(label));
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
