import type { Graph, GraphNode, GraphParams } from "../../../protocol/generated/messages.js";
import { handleKey, iconButton } from "../controls.js";
import { element, setAttribute, setOptions, setText, svgElement, uniqueId } from "../dom.js";
import { formatCount, formatPercent, measurerOf } from "../figures.js";
import type { OpenMode } from "../host.js";
import { isActive } from "../run/status.js";
import { printable } from "../text.js";
import { isSameTest, type View, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { draw, type DrawnNode } from "./drawing.js";
import { Viewport } from "./viewport.js";

const nodeCounts = ["10", "20", "40", "80", "160"];
/** Fewer than the daemon's own default, which suits a whole screen. */
const usualNodeCount = "40";
const legibleScale = 0.8;
const zoomStep = 1.3;
const panStep = 80;
/** A layout blocks the page and moves every node, so a live run gets one no more often than this. */
const liveLayoutMs = 2000;

type Node = DrawnNode & { frame: GraphNode };

/** pprof's graph: one box for each function, and an arrow for each call. */
export class GraphView implements View {
  readonly title = "Graph";
  readonly searchLabel = "Filter functions";
  readonly hint = "Drag to pan and scroll to zoom. Double-click a function to open its source.";
  readonly element: HTMLElement;
  private readonly viewport = new Viewport((event) => this.onClick(event));
  private readonly nodeCount = element("select", { "aria-label": "Functions shown" });
  private readonly remark = element("span", { class: "strip-remark", role: "status" });
  private readonly loader: ViewLoader<"heaplight/graph">;
  private input: ViewInput | undefined;
  private nodes: Node[] = [];
  private selection: string | undefined;
  /** The reply that is drawn, or being drawn. */
  private latest: Graph | undefined;
  /** The question that the viewport was placed for. */
  private placedFor = "";
  private liveRevision = { revision: 0, at: -Infinity };

  constructor(private readonly context: ViewContext) {
    const { viewport } = this;
    const onGraph = (graph: Graph, params: GraphParams) => void this.onGraph(graph, params).catch(context.onError);
    this.loader = new ViewLoader(context.host, onGraph, context.onError);
    const counts = nodeCounts.map((value) => ({ value, text: `Up to ${value} functions` }));
    setOptions(this.nodeCount, counts, context.choices.text("graph.node_count") ?? usualNodeCount);
    this.nodeCount.hidden = !context.abilities.hasDaemon;
    this.nodeCount.addEventListener("change", () => {
      context.choices.set("graph.node_count", this.nodeCount.value);
      if (this.input) this.show(this.input);
    });
    const strip = element(
      "div",
      { class: "view-strip" },
      this.nodeCount,
      this.remark,
      iconButton("zoom_out", "Zoom Out", () => viewport.zoom(1 / zoomStep)),
      iconButton("zoom", "Zoom In", () => viewport.zoom(zoomStep)),
      iconButton("fit", "Fit", () => viewport.fit()),
    );
    Object.assign(viewport.element, { role: "listbox", tabIndex: 0, ariaLabel: "Call graph" });
    viewport.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element = element("div", { class: "view" }, strip, viewport.element);
  }

  isOffered(): boolean {
    return this.context.abilities.answers("heaplight/graph");
  }

  show(input: ViewInput): void {
    if (!isSameTest(this.input, input)) this.selection = undefined;
    this.input = input;
    const { run, query } = input;
    if (!isActive(run) || performance.now() - this.liveRevision.at > liveLayoutMs) {
      this.liveRevision = { revision: run.revision, at: performance.now() };
    }
    const node_count = this.nodeCount.hidden ? undefined : Number(this.nodeCount.value || usualNodeCount);
    this.loader.load("heaplight/graph", { run: run.run, query, node_count }, this.liveRevision.revision);
  }

  enter(): void {
    this.viewport.element.focus();
  }

  private get selected(): Node | undefined {
    return this.nodes.find(({ frame }) => frame.key === this.selection);
  }

  /** Where to start reading: the user's own code, else the first that the daemon lists. */
  private get start(): Node | undefined {
    return this.selected ?? this.nodes.find(({ frame }) => frame.is_user && frame.name !== "main") ?? this.nodes[0];
  }

  private async onGraph(graph: Graph, params: GraphParams): Promise<void> {
    this.latest = graph;
    const drawing = await draw(graph.dot);
    if (graph !== this.latest || !this.input) return;
    const measure = measurerOf(this.input.run, graph.metric);
    this.nodes = graph.nodes.flatMap((frame) => {
      const node = drawing.nodes.get(frame.id);
      if (!node) return [];
      const figures = `Total ${measure(frame.total)} (${formatPercent(frame.percent)}) · Self ${measure(frame.self)}`;
      node.element.prepend(svgElement("title", {}, `${printable(frame.full_name || frame.label)}\n${figures}`));
      Object.assign(node.element, {
        id: uniqueId(),
        role: "option",
        ariaLabel: `${printable(frame.label)}, ${figures}`,
      });
      return [{ ...node, frame }];
    });
    this.viewport.show(drawing);
    const hidden = graph.hidden_nodes > 0 ? `${formatCount(graph.hidden_nodes)} smaller left out` : "";
    setText(this.remark, graph.nodes.length > 0 ? hidden : "No functions to show");
    this.select(this.selected);
    const question = JSON.stringify(params);
    if (question === this.placedFor) return;
    this.placedFor = question;
    this.viewport.fit();
    const { start } = this;
    if (start && this.viewport.scale < legibleScale) this.viewport.centre(start, 1);
  }

  private select(node: Node | undefined): void {
    this.selection = node?.frame.key;
    for (const each of this.nodes) {
      each.element.ariaSelected = String(each === node);
      for (const edge of each.edges) edge.classList.toggle("is-selected", node?.edges.includes(edge) ?? false);
    }
    setAttribute(this.viewport.element, "aria-activedescendant", node?.element.id);
    this.context.onSelect(node && { frame: node.frame });
  }

  private open(mode: OpenMode): void {
    const { selected } = this;
    if (selected) this.context.open({ frame: selected.frame }, mode);
  }

  private onClick({ target, detail }: MouseEvent): void {
    this.select(this.nodes.find((node) => target instanceof Element && node.element.contains(target)));
    if (detail === 2) this.open("reveal");
  }

  /** Goes to the nearest node in a direction, preferring one that lies straight ahead. */
  private step(right: number, down: number): void {
    const from = this.selected;
    let next = this.start;
    let shortest = Infinity;
    for (const node of this.nodes) {
      if (!from) break;
      const ahead = (node.x - from.x) * right + (node.y - from.y) * down;
      const distance = ahead + 2 * Math.abs((node.x - from.x) * down + (node.y - from.y) * right);
      if (ahead > 1 && distance < shortest) [next, shortest] = [node, distance];
    }
    this.select(next);
    if (next && !this.viewport.holds(next.element)) this.viewport.centre(next);
  }

  private onKey(event: KeyboardEvent): void {
    const { viewport } = this;
    const move = (right: number, down: number) => () =>
      event.shiftKey ? viewport.pan(-right * panStep, -down * panStep) : this.step(right, down);
    handleKey(event, {
      ArrowLeft: move(-1, 0),
      ArrowRight: move(1, 0),
      ArrowUp: move(0, -1),
      ArrowDown: move(0, 1),
      "+": () => viewport.zoom(zoomStep),
      "-": () => viewport.zoom(1 / zoomStep),
      "0": () => viewport.fit(),
      Enter: () => this.open("focus"),
      " ": () => this.open("reveal"),
      Escape: () => this.select(undefined),
    });
  }
}
