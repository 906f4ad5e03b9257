import type { Series } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { type Certainty, formatMeasured, formatTime } from "../figures.js";
import { printable } from "../text.js";
import type { ChartPicture } from "./chart.js";

const margin = 12;

/** The values of the curves at the timeline's cursor, in a card beside it. */
export class Readout {
  readonly element = element("div", { class: "hover-card timeline-readout", role: "status", hidden: "" });

  /** `cursor` is in window coordinates. */
  show(picture: ChartPicture, timeMs: number, cursor: DOMRect, certainty: Certainty): void {
    const { timeline, window: span, isShown } = picture;
    const point = timeline.times_ms.findLastIndex((time) => time <= timeMs);
    const rowOf = ({ name, label, unit, values }: Series, index: number) => {
      // The system counts RSS, whatever the agent samples or misses.
      const value = formatMeasured(values[point], unit, name === "rss_bytes" ? "exact" : certainty);
      const title = element("th", { scope: "row", class: `swatch series-${index % 4}` }, printable(label));
      return isShown(name) ? [element("tr", {}, title, element("td", {}, value))] : [];
    };
    const time = element("b", {}, formatTime(timeMs, (span.toMs - span.fromMs) / 10));
    this.element.replaceChildren(time, element("table", {}, ...timeline.series.flatMap(rowOf)));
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
