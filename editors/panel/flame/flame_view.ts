import type { Flame, FlameParams } from "../../../protocol/generated/messages.js";
import { actionButton } from "../controls.js";
import { button, element, setText } from "../dom.js";
import { certaintyOf, formatPercent, measurerOf, metricOf } from "../figures.js";
import type { OpenMode } from "../host.js";
import { icon } from "../icons.js";
import { isSameTest, type View, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { FlameCanvas } from "./flame_canvas.js";
import { type Block, type Direction, FlameLayout, idOf, isFold } from "./layout.js";
import { legendEntries } from "./legend.js";
import { LineHighlight } from "./line_highlight.js";

/** About a pixel in a narrow split. */
const narrowestShare = 0.002;
/** Narrower than this, a block has no room for a name. */
const legibleShare = 0.05;
/** A click waits this long for a second one, so that zooming opens no file. */
const doubleClickMs = 250;

const directions: Record<string, Direction> = {
  ArrowUp: "callee",
  ArrowDown: "caller",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** What the user does with the flame graph. Zoom and selection are frame paths, so they survive updates. */
export class FlameView implements View {
  readonly title = "Flame Graph";
  readonly searchLabel = "Search functions";
  readonly hint = "Click a frame to open its source. Double-click to zoom.";
  readonly element: HTMLElement;
  private readonly canvas = new FlameCanvas((block) => this.highlight.show(block, this.input));
  private readonly resetZoom = this.action(() => this.zoomTo([]), icon("back"), "Reset Zoom");
  private readonly refold = this.action(() => this.setFolded(true), "Fold Framework Frames");
  readonly selectionAction = actionButton(
    "zoom",
    "Zoom",
    () => this.zoomIntoSelection(),
    "Zoom into this frame (Space)",
  );
  private readonly matched = element("span", { class: "flame-matched", role: "status" });
  private readonly legend = element("span", { class: "flame-legend" });
  private readonly highlight: LineHighlight;
  private readonly loader: ViewLoader<"heaplight/flame">;
  private input: ViewInput | undefined;
  private layout: FlameLayout | undefined;
  private zoom: string[] = [];
  private selection: string[] | undefined;
  private isFolded = true;
  /** The zoom that the scroll position was chosen for. */
  private scrolledFor: string | undefined;
  /** The filter that the layout answers, which lags behind the typing. */
  private shownFilter: string | undefined;
  private isMatchWanted = false;
  /** The id of the frame to show once the next reply is here. */
  private wantedFrame: string[] | undefined;
  private pendingOpen: number | undefined;

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (flame, params) => this.onFlame(flame, params), context.onError);
    this.highlight = new LineHighlight(context.host);
    const strip = element(
      "div",
      { class: "view-strip flame-strip" },
      this.resetZoom,
      this.refold,
      this.matched,
      this.legend,
    );
    this.element = element("div", { class: "view" }, strip, this.canvas.element);
    this.resetZoom.hidden = this.refold.hidden = this.selectionAction.hidden = true;
    this.resetZoom.title = "Show the whole graph (Escape)";
    const { input } = this.canvas;
    input.addEventListener("mousedown", () => window.clearTimeout(this.pendingOpen));
    input.addEventListener("click", (event) => this.onClick(event));
    input.addEventListener("keydown", (event) => this.onKey(event));
    context.host.theme.onChange(() => this.canvas.repaint());
  }

  isOffered(): boolean {
    return this.context.abilities.answers("heaplight/flame");
  }

  show(input: ViewInput): void {
    if (!isSameTest(this.input, input)) {
      this.zoom = [];
      this.selection = this.scrolledFor = undefined;
    }
    this.input = input;
    this.load();
  }

  enter(): void {
    this.canvas.input.focus();
    this.isMatchWanted = this.shownFilter !== this.input?.query.filter;
    if (!this.isMatchWanted) this.moveTo(this.layout?.nextMatch(this.selected));
  }

  /** Selects a frame and brings it into view, within the whole graph if it can be read there. */
  showFrame(id: string[]): void {
    this.wantedFrame = id;
    this.loader.reset();
    this.zoomTo([]);
  }

  private get selected(): Block | undefined {
    return this.selection && this.layout?.find(this.selection);
  }

  /** These buttons vanish once used, so they hand the keyboard to the graph. */
  private action(onClick: () => void, ...content: (Node | string)[]): HTMLButtonElement {
    const act = () => {
      this.canvas.input.focus();
      onClick();
    };
    return button("action", act, ...content);
  }

  private load(): void {
    if (!this.input) return;
    const { run, query } = this.input;
    const params = { run: run.run, query, zoom: this.zoom, min_share: narrowestShare };
    this.loader.load("heaplight/flame", params, run.revision);
  }

  private onFlame(flame: Flame, params: FlameParams): void {
    this.layout = new FlameLayout(flame, this.isFolded);
    this.shownFilter = params.query?.filter;
    this.render();
    const zoom = JSON.stringify(params.zoom);
    const start = this.layout.start;
    if (start && zoom !== this.scrolledFor) this.canvas.startAt(start);
    this.scrolledFor = zoom;
    if (this.isMatchWanted) this.moveTo(this.layout.nextMatch(undefined));
    this.isMatchWanted = false;
    if (this.wantedFrame) this.findFrame(this.wantedFrame, this.layout);
  }

  private findFrame(id: string[], layout: FlameLayout): void {
    const block = layout.find(id);
    if (this.zoom !== id && (block?.node.width ?? 0) < legibleShare) {
      this.zoomTo(id);
      return;
    }
    this.wantedFrame = undefined;
    this.select(block);
    if (block) this.canvas.startAt(block);
  }

  private render(): void {
    const { layout, input, selected } = this;
    if (!layout || !input) return;
    const { flame } = layout;
    const certainty = certaintyOf(input.run);
    const format = measurerOf(input.run, flame.metric);
    const metric = metricOf(input.run, { metric: flame.metric });
    this.canvas.show({ layout, selected, certainty, metric, valueOf: (block) => format(block.node.total) });

    this.resetZoom.hidden = flame.zoomed === 0;
    this.refold.hidden = this.isFolded || !layout.canFold;
    this.legend.replaceChildren(...legendEntries(layout));
    this.legend.hidden = flame.matched !== undefined;
    const share = `${formatPercent(flame.matched_percent ?? 0)} matched · ${format(flame.matched)}`;
    setText(this.matched, flame.matched === undefined ? "" : flame.matched === 0 ? "No matches" : share);
    const frame = selected && !isFold(selected) ? selected : undefined;
    this.selectionAction.hidden = !frame?.parent || frame === layout.zoomed;
    const isFunction = frame?.parent && !frame.node.is_remainder;
    this.context.onSelect(isFunction ? { frame: frame.node, path: idOf(frame) } : undefined);
  }

  private select(block: Block | undefined): void {
    this.selection = block && idOf(block);
    this.render();
  }

  private moveTo(block: Block | undefined): void {
    if (!block) return;
    this.select(block);
    this.canvas.reveal(block);
    this.canvas.describeSelection();
  }

  private zoomTo(id: string[]): void {
    this.zoom = id;
    this.load();
  }

  private zoomInto(block: Block): void {
    // A remainder and a fold are not frames. Widening a remainder's parent is what brings its members out.
    const target = block.node.is_remainder || isFold(block) ? block.parent : block;
    if (target) this.zoomTo(idOf(target));
  }

  private zoomIntoSelection(): void {
    this.canvas.input.focus();
    if (this.selected) this.zoomInto(this.selected);
  }

  private setFolded(isFolded: boolean): void {
    this.isFolded = isFolded;
    if (this.layout) this.layout = new FlameLayout(this.layout.flame, isFolded);
    this.render();
  }

  private open(block: Block, mode: OpenMode): void {
    if (isFold(block)) this.setFolded(false);
    else if (block.node.source) this.context.open({ frame: block.node, path: idOf(block) }, mode);
  }

  private onClick(event: MouseEvent): void {
    const block = this.canvas.blockAt(event);
    this.select(block);
    if (!block) return;
    if (event.detail > 1 && !isFold(block)) this.zoomInto(block);
    else this.pendingOpen = window.setTimeout(() => this.open(block, "reveal"), doubleClickMs);
  }

  private onKey(event: KeyboardEvent): void {
    const { layout, selected } = this;
    if (!layout || event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = directions[event.key];
    if (direction) {
      this.moveTo(selected ? layout.neighbour(selected, direction) : layout.start);
    } else if (event.key === "Home") {
      this.moveTo(layout.blocks[0]);
    } else if (event.key === "n") {
      this.moveTo(layout.nextMatch(selected));
    } else if (event.key === "Enter") {
      if (selected) this.open(selected, "focus");
    } else if (event.key === " " || event.key === "+") {
      if (selected) this.zoomInto(selected);
    } else if (event.key === "-" || event.key === "Backspace") {
      if (layout.zoomed?.parent) this.zoomInto(layout.zoomed.parent);
    } else if (event.key === "Escape") {
      if (this.zoom.length > 0) this.zoomTo([]);
      else this.select(undefined);
    } else {
      return;
    }
    event.preventDefault();
  }
}
