import type { MetricTotal } from "../../../protocol/generated/messages.js";
import { formatTrend } from "../change.js";
import { element, setAttribute, uniqueId } from "../dom.js";
import { type Certainty, formatPercent } from "../figures.js";
import { HoverCard } from "./hover_card.js";
import { labelOf } from "./labels.js";
import type { Block, FlameLayout } from "./layout.js";
import { paintFlame, rowHeight } from "./painter.js";

/** Above the top row, so that its selection mark is not cut off. */
const headroom = 4;

export interface FlamePicture {
  layout: FlameLayout;
  selected: Block | undefined;
  certainty: Certainty;
  metric: MetricTotal | undefined;
  valueOf: (block: Block) => string;
}

/**
 * The graph on screen: its canvas, scrolling, selection mark and hover card.
 *
 * The canvas is only as large as the view, however deep the stacks are. A transparent scroller lies over it and takes
 * the input. That scroller's origin is its bottom edge, so the rows stay put when a live graph grows taller.
 */
export class FlameCanvas {
  private readonly canvas = element("canvas", { "aria-hidden": "true" });
  /** Outlines the selected block, and stands for it to a screen reader. */
  private readonly mark = element("div", { class: "flame-mark", role: "treeitem", "aria-selected": "true" });
  private readonly extent = element("div", { class: "flame-extent" }, this.mark);
  readonly input = element(
    "div",
    {
      class: "flame-scroller",
      role: "tree",
      tabindex: "0",
      "aria-label": "Flame graph",
      "aria-description": "Arrow keys move, Enter opens the source, Space zooms in and Escape zooms out.",
    },
    this.extent,
  );
  private readonly card = new HoverCard(this.input);
  readonly element = element("div", { class: "flame-canvas" }, this.canvas, this.input, this.card.element);
  private picture: FlamePicture | undefined;
  private pointer: MouseEvent | undefined;
  private describesSelection = false;
  private isPaintDue = false;

  /** `onDescribe` hears, at each paint, which block has the card. */
  constructor(private readonly onDescribe: (block: Block | undefined) => void) {
    this.input.addEventListener("scroll", () => this.repaint());
    this.input.addEventListener("pointermove", (event) => this.pointAt(event));
    this.input.addEventListener("pointerleave", () => this.pointAt(undefined));
    this.input.addEventListener("blur", () => this.pointAt(undefined));
    new ResizeObserver(() => this.repaint()).observe(this.input);
    this.watchPixelRatio();
  }

  show(picture: FlamePicture): void {
    this.picture = picture;
    this.extent.style.height = `${picture.layout.rows.length * rowHeight + headroom}px`;
    this.showMark(picture);
    this.repaint();
  }

  blockAt({ clientX, clientY }: MouseEvent): Block | undefined {
    const { left, bottom, width } = this.extent.getBoundingClientRect();
    return this.picture?.layout.at(Math.floor((bottom - clientY) / rowHeight), (clientX - left) / width);
  }

  /** Scrolls no further than it takes to show the block. */
  reveal(block: Block): void {
    const bottom = block.row * rowHeight;
    const lowest = bottom + rowHeight + headroom - this.input.clientHeight;
    this.input.scrollTop = -Math.min(Math.max(this.scrolled, lowest), bottom);
  }

  /** Shows the block with room for its callees above it, and the root too if that leaves room enough. */
  startAt(block: Block): void {
    const bottom = block.row * rowHeight;
    this.input.scrollTop = bottom < this.input.clientHeight / 3 ? 0 : rowHeight - bottom;
  }

  /** Gives the keyboard the card that the pointer gets by hovering. */
  describeSelection(): void {
    this.pointer = undefined;
    this.describesSelection = true;
    this.repaint();
  }

  repaint(): void {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    requestAnimationFrame(() => {
      this.isPaintDue = false;
      if (this.picture) this.paint(this.picture);
    });
  }

  private get scrolled(): number {
    return -this.input.scrollTop;
  }

  private pointAt(pointer: MouseEvent | undefined): void {
    this.pointer = pointer;
    this.describesSelection = false;
    this.repaint();
  }

  /** Moving the window to another screen changes the ratio and not the size. */
  private watchPixelRatio(): void {
    const onChange = () => {
      this.repaint();
      this.watchPixelRatio();
    };
    matchMedia(`(resolution: ${window.devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true });
  }

  private showMark({ selected, valueOf }: FlamePicture): void {
    this.mark.hidden = !selected;
    if (selected) {
      const { node, row } = selected;
      this.mark.style.left = `${node.start * 100}%`;
      this.mark.style.width = `${node.width * 100}%`;
      this.mark.style.bottom = `${row * rowHeight}px`;
      this.mark.style.height = `${rowHeight + 1}px`;
      // A screen reader announces the item when its id changes: on a move, and not on each live update.
      const identity = `${row} ${node.key}`;
      if (this.mark.dataset.identity !== identity) this.mark.id = uniqueId();
      this.mark.dataset.identity = identity;
      this.mark.ariaLevel = String(row + 1);
      const change = node.total_change ? `, change: ${formatTrend(node)}` : "";
      const share = `${formatPercent(node.percent)} of all`;
      this.mark.ariaLabel = `${labelOf(selected)}, ${valueOf(selected)}, ${share}${change}`;
    }
    setAttribute(this.input, "aria-activedescendant", selected && this.mark.id);
  }

  private paint({ layout, selected, certainty, metric, valueOf }: FlamePicture): void {
    const hovered = this.pointer && this.blockAt(this.pointer);
    const { clientWidth: width, clientHeight: height } = this.input;
    paintFlame(this.canvas, { layout, width, height, scrolled: this.scrolled, hovered, valueOf });
    this.input.classList.toggle("is-over-block", hovered !== undefined);
    if (hovered && this.pointer) {
      const top = this.extent.getBoundingClientRect().bottom - (hovered.row + 1) * rowHeight;
      this.card.show(hovered, { certainty, metric }, new DOMRect(this.pointer.clientX, top, 0, rowHeight));
    } else if (selected && this.describesSelection) {
      const mark = this.mark.getBoundingClientRect();
      this.card.show(selected, { certainty, metric }, new DOMRect(mark.left + mark.width / 2, mark.top, 0, rowHeight));
    } else {
      this.card.hide();
    }
    this.onDescribe(hovered ?? (this.describesSelection ? selected : undefined));
  }
}
