import type { TypeSlice } from "../../../protocol/generated/messages.js";
import { button, element, svgElement, uniqueId } from "../dom.js";
import { formatPercent } from "../figures.js";
import { icon } from "../icons.js";
import { kindNames } from "../tables/table_row.js";
import { printable } from "../text.js";

export interface PieEvents {
  /** The pointer or the keyboard is on a type's slice or entry, or has left it. */
  onPoint: (name: string | undefined) => void;
  onChoose: (name: string) => void;
}

export interface PieStyle {
  colourOf: (slice: TypeSlice) => string;
  amountOf: (value: number) => string;
}

/** A pie chart of types. Its legend says all that the slices do, and is what the keyboard and a screen reader use. */
export class Pie {
  private readonly heading = element("h2", { id: uniqueId() });
  private readonly drawing = svgElement("svg", {
    class: "pie-drawing",
    viewBox: "-52 -52 104 104",
    "aria-hidden": "true",
  });
  private readonly legend = element("div", { class: "pie-legend" });
  readonly element = element(
    "section",
    { class: "pie", "aria-labelledby": this.heading.id },
    this.heading,
    this.drawing,
    this.legend,
  );
  private parts: { name: string; node: Element }[] = [];

  constructor(private readonly events: PieEvents) {}

  show(heading: string, slices: TypeSlice[], style: PieStyle): void {
    this.heading.textContent = heading;
    this.parts = [];
    this.drawing.replaceChildren(svgElement("circle", { r: radius, class: "pie-outline" }));
    this.legend.replaceChildren(slices.length > 0 ? "" : element("span", { class: "pie-nothing" }, "Nothing"));
    let start = 0;
    for (const slice of slices) {
      const tooltip = tooltipOf(slice, style);
      const wedge = svgElement("path", { d: wedgePath(start, slice.percent) }, svgElement("title", {}, tooltip));
      const entry = this.entryOf(slice, style);
      entry.title = tooltip;
      for (const node of [wedge, entry]) this.connect(node, slice, style);
      if (slice.name) wedge.addEventListener("click", () => this.events.onChoose(slice.name));
      entry.addEventListener("focus", () => this.events.onPoint(slice.name));
      entry.addEventListener("blur", () => this.events.onPoint(undefined));
      this.drawing.append(wedge);
      this.legend.append(entry);
      start += slice.percent;
    }
  }

  pointAt(wanted: string | undefined): void {
    for (const { name, node } of this.parts)
      node.classList.toggle("is-dimmed", wanted !== undefined && name !== wanted);
  }

  private entryOf({ name, label, kind, value, percent }: TypeSlice, { amountOf }: PieStyle): HTMLElement {
    const cells = [
      element("span", { class: "swatch" }),
      element("span", { class: "row-mark" }, kind ? icon(kind) : ""),
      element("span", { class: "pie-label" }, printable(label)),
      element("span", { class: "pie-figure" }, ` ${amountOf(value)}`),
      element("span", { class: "pie-figure pie-share" }, ` ${formatPercent(percent)}`),
    ];
    return name
      ? button("pie-entry", () => this.events.onChoose(name), ...cells)
      : element("div", { class: "pie-entry" }, ...cells);
  }

  private connect(node: HTMLElement | SVGElement, slice: TypeSlice, { colourOf }: PieStyle): void {
    node.style.setProperty("--series", colourOf(slice));
    node.classList.toggle("is-type", slice.name !== "");
    node.addEventListener("pointerenter", () => this.events.onPoint(slice.name));
    node.addEventListener("pointerleave", () => this.events.onPoint(undefined));
    this.parts.push({ name: slice.name, node });
  }
}

const radius = 50;

function tooltipOf({ name, label, kind, value, percent }: TypeSlice, { amountOf }: PieStyle): string {
  const lines = [printable(name || label), kind && kindNames[kind], `${amountOf(value)} · ${formatPercent(percent)}`];
  return lines.filter(Boolean).join("\n");
}

/** Clockwise from the top. It has two arcs, since one cannot close a circle. */
function wedgePath(startPercent: number, percent: number): string {
  const pointAt = (share: number) => {
    const angle = (2 * Math.PI * (startPercent + share * percent)) / 100;
    return `${(radius * Math.sin(angle)).toFixed(2)} ${(-radius * Math.cos(angle)).toFixed(2)}`;
  };
  const arcs = [0.5, 1].map((share) => `A${radius} ${radius} 0 0 1 ${pointAt(share)}`).join("");
  return `M${percent < 100 ? "0 0L" : ""}${pointAt(0)}${arcs}z`;
}
