import type { FlameNode, MetricTotal } from "../../../protocol/generated/messages.js";
import { changeClass, formatChange, formatTrend, trendOf } from "../change.js";
import { element } from "../dom.js";
import { type Certainty, formatCount, formatMeasured, formatPercent, quantityOf } from "../figures.js";
import { printable, shortLocation } from "../text.js";
import { labelOf } from "./labels.js";
import { type Block, isFold } from "./layout.js";

const margin = 8;

interface Measure {
  certainty: Certainty;
  metric: MetricTotal | undefined;
}

/** The figures of the block under the pointer or the keyboard. */
export class HoverCard {
  readonly element = element("div", { class: "hover-card", role: "tooltip", hidden: "" });

  /** The card stays above the lower edge of `graph`, clear of the buttons under it. */
  constructor(private readonly graph: HTMLElement) {}

  /** `anchor`, in window coordinates, is what the card must not cover. */
  show(block: Block, measure: Measure, anchor: DOMRect): void {
    const hint = element("div", { class: "hover-hint" }, hintFor(block));
    this.element.replaceChildren(...headingOf(block), ...(isFold(block) ? [] : figuresOf(block, measure)), hint);
    this.element.hidden = false;
    this.place(anchor);
  }

  hide(): void {
    this.element.hidden = true;
  }

  /** Below if there is room: a block's callees, which the user reads next, are above it. */
  private place(anchor: DOMRect): void {
    const { width, height } = this.element.getBoundingClientRect();
    const fitsBelow = anchor.bottom + margin + height <= this.graph.getBoundingClientRect().bottom;
    const top = fitsBelow ? anchor.bottom + margin : anchor.top - margin - height;
    const left = Math.min(anchor.left + margin, window.innerWidth - width - margin);
    this.element.style.top = `${Math.max(0, Math.round(top))}px`;
    this.element.style.left = `${Math.max(0, Math.round(left))}px`;
  }
}

function headingOf(block: Block): HTMLElement[] {
  const { full_name, label, source, module } = block.node;
  const name = element("div", { class: "hover-name" }, isFold(block) ? labelOf(block) : printable(full_name || label));
  const place = isFold(block)
    ? "Every stack in view passes through them."
    : [source ? shortLocation(source) : "", printable(module)].filter(Boolean).join(" · ");
  return [name, element("div", { class: "hover-place" }, place)];
}

function figuresOf({ node, parent }: Block, { certainty, metric }: Measure): HTMLElement[] {
  const pair = [
    { title: "Objects", unit: "count", total: node.total_objects, self: node.self_objects },
    { title: "Bytes", unit: "bytes", total: node.total_bytes, self: node.self_bytes },
  ].filter(({ total }) => total !== undefined);
  const isInPair = !metric || pair.some(({ unit }) => unit === metric.unit);
  const { total, self } = node;
  const columns = isInPair ? pair : [...pair, { title: quantityOf(metric), unit: metric.unit, total, self }];
  const row = (title: string, field: "total" | "self") => {
    const bytes = columns.find(({ unit }) => unit === "bytes")?.[field] ?? 0;
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, title),
      ...columns.map((column) => element("td", {}, formatMeasured(column[field], column.unit, certainty))),
      element("td", { class: "hover-exact" }, certainty === "exact" && bytes >= 1000 ? `${formatCount(bytes)} B` : ""),
    );
  };
  const titles = columns.map(({ title }) => element("th", { scope: "col" }, title));
  const heading = element("tr", {}, element("td"), ...titles, element("td"));
  const table = element("table", {}, heading, row("Total", "total"), row("Self", "self"));
  return [table, ...(parent ? [sharesOf(node)] : []), ...changeOf(node, { certainty, metric })];
}

function changeOf(node: FlameNode, { certainty, metric }: Measure): HTMLElement[] {
  const { total, total_change: change } = node;
  if (change === undefined || !metric) return [];
  const line = element("div", { class: "hover-change" });
  const trend = trendOf(node);
  if (trend === "same") {
    line.append("The same as in the baseline");
  } else {
    const text = `${formatChange(change, metric.unit, certainty)} (${trend === "gone" ? trend : formatTrend(node)})`;
    const before = formatMeasured(total - change, metric.unit, certainty);
    line.append(element("b", { class: changeClass(change) }, text), trend === "new" ? "" : ` from ${before}`);
  }
  return [line];
}

function sharesOf(node: FlameNode): HTMLElement {
  const share = (percent: number, of: string) => element("span", {}, element("b", {}, formatPercent(percent)), of);
  return element(
    "div",
    { class: "hover-shares" },
    share(node.percent_of_parent, " of parent"),
    share(node.percent, " of all"),
  );
}

function hintFor(block: Block): string {
  if (isFold(block)) return "Click to show them";
  if (!block.parent) return "Double-click to see the whole graph";
  if (block.node.is_remainder) return "Too narrow to draw · Double-click to zoom";
  return `${block.node.source ? "Click to open the source" : "No source line"} · Double-click to zoom`;
}
