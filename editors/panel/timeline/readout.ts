import type { Series } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { type Certainty, formatMeasured, formatPercent, formatTime } from "../figures.js";
import { printable } from "../text.js";
import type { Chart, ChartPicture } from "./chart.js";
import { paletteIndex } from "./legend.js";
import { markReading } from "./marks.js";

const margin = 12;
const mostMarks = 5;
/** The system or the runtime counts the other curves, whatever the agent samples or misses. */
const agentCurves = ["live_bytes", "live_objects", "objects_change"];

/** The values of the curves at the timeline's cursor, in a card beside it. */
export class Readout {
  readonly element = element("div", { class: "hover-card timeline-readout", role: "status", hidden: "" });

  show(chart: Chart, picture: ChartPicture, timeMs: number, certainty: Certainty): void {
    const [cursor, bar] = [chart.lineAt(timeMs), chart.barAt(timeMs)];
    const { timeline, window: span, isShown } = picture;
    const point = timeline.times_ms.findLastIndex((time) => time <= timeMs);
    const rowOf = ({ name, label, unit, values }: Series, index: number) => {
      const reading = values[point];
      const isShare = unit === "percent" && name !== "objects_change" && reading !== undefined;
      const known = agentCurves.includes(name) ? certainty : "exact";
      const value = isShare ? formatPercent(reading) : formatMeasured(reading, unit, known);
      const title = element("th", { scope: "row", class: `swatch series-${paletteIndex(index)}` }, printable(label));
      return isShown(name) ? [element("tr", {}, title, element("td", {}, value))] : [];
    };
    const time = element("b", {}, formatTime(timeMs, (span.toMs - span.fromMs) / 10));
    this.element.replaceChildren(time, element("table", {}, ...timeline.series.flatMap(rowOf)));
    if (bar) this.element.append(element("div", { class: "swatch series-bars" }, printable(bar.label)));
    this.element.append(...chart.marksAt(timeMs).slice(0, mostMarks).map(markReading));
    this.element.hidden = false;
    const { width } = this.element.getBoundingClientRect();
    const fitsRight = cursor.left + margin + width <= window.innerWidth - margin;
    this.element.style.left = `${Math.max(0, fitsRight ? cursor.left + margin : cursor.left - margin - width)}px`;
    this.element.style.top = `${cursor.bottom}px`;
  }

  hide(): void {
    this.element.hidden = true;
  }
}
