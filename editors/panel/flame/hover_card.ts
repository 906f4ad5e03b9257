import type { FlameNode } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { type Certainty, formatCount, formatMeasured, formatPercent } from "../figures.js";
import { printable, shortLocation } from "../text.js";
import { labelOf } from "./labels.js";
import { type Block, isFold } from "./layout.js";

const margin = 8;

/** The figures of the block under the pointer or the keyboard. */
export class HoverCard {
  readonly element = element("div", { class: "hover-card", role: "tooltip", hidden: "" });

  /** The card stays above the lower edge of `graph`, clear of the buttons under it. */
  constructor(private readonly graph: HTMLElement) {}

  /** `anchor`, in window coordinates, is what the card must not cover. */
  show(block: Block, certainty: Certainty, anchor: DOMRect): void {
    const hint = element("div", { class: "hover-hint" }, hintFor(block));
    this.element.replaceChildren(...headingOf(block), ...(isFold(block) ? [] : figuresOf(block, certainty)), hint);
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

function figuresOf({ node, parent }: Block, certainty: Certainty): HTMLElement[] {
  const heading = (text: string, scope: string) => element("th", { scope }, text);
  const row = (title: string, bytes: number | undefined, objects: number | undefined) => {
    const exact = certainty === "exact" && bytes !== undefined && bytes >= 1000 ? `${formatCount(bytes)} B` : "";
    return element(
      "tr",
      {},
      heading(title, "row"),
      element("td", {}, formatMeasured(objects, "count", certainty)),
      element("td", {}, formatMeasured(bytes, "bytes", certainty)),
      element("td", { class: "hover-exact" }, exact),
    );
  };
  const table = element(
    "table",
    {},
    element("tr", {}, element("td"), heading("Objects", "col"), heading("Bytes", "col"), element("td")),
    row("Total", node.total_bytes, node.total_objects),
    row("Self", node.self_bytes, node.self_objects),
  );
  return parent ? [table, sharesOf(node)] : [table];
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
