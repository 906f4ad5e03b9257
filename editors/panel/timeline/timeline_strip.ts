import type {
  CollectionRow,
  RunInfo,
  Timeline,
  TimelineCollection,
  TimelineParams,
} from "../../../protocol/generated/messages.js";
import { actionButton, handleKey, iconButton } from "../controls.js";
import { button, element, setText } from "../dom.js";
import { certaintyOf } from "../figures.js";
import { icon } from "../icons.js";
import { rangeStart } from "../query/baseline_choice.js";
import type { QueryState, TimeRange } from "../query/query_state.js";
import { hasStacks, isActive } from "../run/status.js";
import { messageOf, printable } from "../text.js";
import type { Services } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { Chart, type ChartPicture } from "./chart.js";
import { snapRange, stepBoundary } from "./epochs.js";
import { Legend } from "./legend.js";
import { Readout } from "./readout.js";

/** About two for each pixel of a split. */
const points = 1200;
const narrowestWindowMs = 0.001;
/** In a smaller panel the views need the room, until the user asks for the timeline. */
const roomy = "(width >= 560px) and (height >= 640px)";

/** The heap over time, above the views. A range selected here narrows them all. */
export class TimelineStrip {
  readonly element: HTMLElement;
  private readonly chart: Chart;
  private readonly legend: Legend;
  private readonly toggle = button("timeline-toggle", () => this.setOpen(!this.isOpen), icon("chevron"), "Timeline");
  private readonly remark = element("span", { class: "timeline-remark" });
  private readonly readout = new Readout();
  private readonly zoomToRange = iconButton("zoom", "Zoom to the Range", () => this.zoomTo(this.query.narrowing.range));
  private readonly resetZoom = iconButton("fit", "Show the Whole Run", () => this.zoomTo(undefined));
  private readonly pause = actionButton("pause", "Pause", () => this.setPaused(true), "Hold the chart still");
  private readonly resume = actionButton("play", "Resume", () => this.setPaused(false), "Follow the run again");
  private readonly compare = actionButton(
    "compare",
    "Compare Start and End",
    () => this.toggleComparison(),
    "Show what grew from the start of the range to its end",
  );
  private readonly controls = element("div", { class: "timeline-controls" });
  private readonly loader: ViewLoader<"heaplight/timeline">;
  private run: RunInfo | undefined;
  private timeline: Timeline | undefined;
  private shownQuestion = "";
  private zoom: TimeRange | undefined;
  /** How the run stood when the chart was paused. */
  private held: { revision: number; durationMs: number } | undefined;
  private marked: TimeRange | undefined;
  private cursorMs: number | undefined;
  /** The end of the range that Shift and the arrow keys leave alone. */
  private anchorMs: number | undefined;
  private failure = "";

  constructor(
    private readonly services: Services,
    private readonly query: QueryState,
    onPick: (bar: TimelineCollection) => void,
  ) {
    const onError = (error: unknown) => {
      this.failure = messageOf(error);
      this.render();
    };
    this.loader = new ViewLoader(services.host, (timeline, params) => this.onTimeline(timeline, params), onError);
    this.legend = new Legend(services.choices, () => this.render());
    this.chart = new Chart({
      onPoint: (timeMs) => this.pointAt(timeMs),
      onPick,
      onDrag: (fromMs, toMs) => (this.takesRanges ? this.select(fromMs, toMs) : this.zoomTo({ fromMs, toMs })),
      onWheel: (factor, aroundMs) => this.zoomBy(factor, aroundMs),
    });
    const keys = "Arrow keys move, with Shift they select a range, + and - zoom, and Escape clears.";
    Object.assign(this.chart.element, {
      role: "application",
      tabIndex: 0,
      ariaLabel: "Timeline",
      ariaDescription: keys,
    });
    this.chart.element.addEventListener("keydown", (event) => this.onKey(event));
    this.chart.element.addEventListener("dblclick", () => this.zoomTo(undefined));
    this.chart.element.addEventListener("blur", () => this.leave());
    matchMedia(roomy).addEventListener("change", () => this.update());
    services.host.theme.onChange(() => this.chart.repaint());
    const buttons = [this.compare, this.zoomToRange, this.resetZoom, this.pause, this.resume];
    this.controls.append(this.legend.element, this.remark, ...buttons);
    const bar = element("div", { class: "timeline-bar" }, this.toggle, this.controls);
    this.element = element("section", { class: "timeline" }, bar, this.chart.element, this.readout.element);
  }

  show(run: RunInfo): void {
    if (run.run !== this.run?.run) {
      this.zoom = this.held = this.marked = this.cursorMs = this.anchorMs = undefined;
      // After a save, the old curves stay until the new ones are here, so that the chart does not blink.
      if (!run.is_rerun || run.test_id !== this.run?.test_id) this.timeline = undefined;
    }
    this.run = run;
    this.element.hidden = !run.knows?.timeline || !this.services.abilities.answers("heaplight/timeline");
    this.update();
  }

  /** Points out the bar of a collection, and brings it on screen. */
  markCollection(row: CollectionRow | undefined): void {
    const isNew = row?.time_ms !== this.marked?.fromMs;
    this.marked = row && { fromMs: row.time_ms, toMs: row.time_ms + (row.duration_ms ?? 0) };
    if (row && isNew) this.bringOnScreen(row.time_ms);
    this.render();
  }

  private get isOpen(): boolean {
    if (this.run && !hasStacks(this.run)) return true;
    return this.services.choices.flag("timeline") ?? matchMedia(roomy).matches;
  }

  private get takesRanges(): boolean {
    return this.run !== undefined && this.query.isOffered("from_ms", this.run);
  }

  /** Without a range it is offered for a service or a program, where the question is what grows. */
  private get offersComparison(): boolean {
    const { run } = this;
    if (!run || !this.takesRanges || !this.query.isOffered("baseline", run)) return false;
    return this.query.narrowing.range !== undefined || (!run.test && this.epochs.length > 1);
  }

  private get epochs(): number[] {
    return this.timeline?.epoch_ends_ms ?? [];
  }

  private get durationMs(): number {
    return Math.max(this.held?.durationMs ?? this.timeline?.duration_ms ?? 0, narrowestWindowMs);
  }

  private get window(): TimeRange {
    return this.zoom ?? { fromMs: 0, toMs: this.durationMs };
  }

  private get picture(): ChartPicture | undefined {
    const { timeline, window, marked } = this;
    const isShown = (series: string) => this.legend.isShown(series);
    const { range } = this.query.narrowing;
    return timeline && this.isOpen ? { timeline, window, range, marked, isShown } : undefined;
  }

  private update(): void {
    const { run, zoom, held } = this;
    if (!run || this.element.hidden) return;
    if (this.isOpen) {
      const part = zoom && this.services.abilities.hasDaemon ? { from_ms: zoom.fromMs, to_ms: zoom.toMs } : {};
      this.loader.load("heaplight/timeline", { run: run.run, points, ...part }, held?.revision ?? run.revision);
    }
    this.render();
  }

  private onTimeline(timeline: Timeline, params: TimelineParams): void {
    const question = JSON.stringify(params);
    // A reply that was under way when the user paused would move the chart once more.
    if (this.held && question === this.shownQuestion) return;
    [this.timeline, this.shownQuestion, this.failure] = [timeline, question, ""];
    this.render();
  }

  private render(): void {
    const { run, timeline, isOpen } = this;
    const { range } = this.query.narrowing;
    this.toggle.ariaExpanded = String(isOpen);
    this.chart.element.hidden = this.controls.hidden = !isOpen;
    this.chart.element.classList.toggle("is-waiting", !timeline);
    this.compare.hidden = !this.offersComparison;
    this.compare.ariaPressed = String(this.query.baseline.value === rangeStart);
    this.zoomToRange.hidden = !range || range === this.zoom;
    this.resetZoom.hidden = !this.zoom;
    this.pause.hidden = !run || !isActive(run) || this.held !== undefined;
    this.resume.hidden = !this.held;
    const hint = this.takesRanges && !range ? "Drag to select a range" : "";
    setText(this.remark, printable(this.failure) || hint);
    this.remark.classList.toggle("is-hint", !this.failure);
    const { picture } = this;
    if (picture) {
      this.legend.show(picture.timeline);
      this.chart.show(picture);
    }
    this.showReadout();
  }

  private showReadout(): void {
    const { run, picture, cursorMs } = this;
    if (!run || !picture || cursorMs === undefined) this.readout.hide();
    else this.readout.show(this.chart, picture, cursorMs, certaintyOf(run));
  }

  private setOpen(isOpen: boolean): void {
    this.services.choices.set("timeline", isOpen);
    this.update();
  }

  private setPaused(isPaused: boolean): void {
    this.held = isPaused && this.run ? { revision: this.run.revision, durationMs: this.durationMs } : undefined;
    this.update();
    (isPaused ? this.resume : this.pause.hidden ? this.chart.element : this.pause).focus();
  }

  private pointAt(timeMs: number | undefined): void {
    this.cursorMs = timeMs;
    this.showReadout();
  }

  private leave(): void {
    this.anchorMs = undefined;
    this.chart.pointAt(undefined);
    this.pointAt(undefined);
  }

  private select(oneMs: number, otherMs: number): void {
    this.query.narrow({ range: snapRange(this.epochs, oneMs, otherMs) });
  }

  private toggleComparison(): void {
    const { query, epochs } = this;
    // Before its first epoch has ended a run holds nothing, so all would seem to have grown.
    if (!query.narrowing.range) this.select(epochs[0] ?? 0, epochs.at(-1) ?? 0);
    query.baseline.choose(query.baseline.value === rangeStart ? "" : rangeStart);
  }

  /** The buttons that zoom vanish once used, so the chart takes the keyboard from them. */
  private zoomTo(zoom: TimeRange | undefined): void {
    if (this.controls.contains(document.activeElement)) this.chart.element.focus();
    this.zoom = zoom;
    this.update();
  }

  private zoomBy(factor: number, aroundMs: number): void {
    const { fromMs, toMs } = this.window;
    const span = Math.max((toMs - fromMs) * factor, narrowestWindowMs);
    this.showSpan(aroundMs - ((aroundMs - fromMs) / (toMs - fromMs)) * span, span);
  }

  private showSpan(wantedFromMs: number, spanMs: number): void {
    const fromMs = Math.max(0, Math.min(wantedFromMs, this.durationMs - spanMs));
    this.zoomTo(spanMs >= this.durationMs ? undefined : { fromMs, toMs: fromMs + spanMs });
  }

  private bringOnScreen(timeMs: number): void {
    const { fromMs, toMs } = this.window;
    if (timeMs < fromMs || timeMs > toMs) this.showSpan(timeMs - (toMs - fromMs) / 2, toMs - fromMs);
  }

  private moveCursor(timeMs: number, selects: boolean): void {
    const { fromMs } = this.window;
    this.anchorMs = selects && this.takesRanges ? (this.anchorMs ?? this.cursorMs ?? fromMs) : undefined;
    this.bringOnScreen(timeMs);
    if (this.anchorMs === timeMs) this.query.narrow({ range: undefined });
    else if (this.anchorMs !== undefined) this.select(this.anchorMs, timeMs);
    this.chart.pointAt(timeMs);
    this.pointAt(timeMs);
  }

  private onKey(event: KeyboardEvent): void {
    const { epochs } = this;
    const { fromMs, toMs } = this.window;
    const step = (direction: -1 | 1) => () =>
      this.moveCursor(stepBoundary(epochs, this.cursorMs ?? fromMs, direction), event.shiftKey);
    const zoom = (factor: number) => () => this.zoomBy(factor, this.cursorMs ?? (fromMs + toMs) / 2);
    handleKey(event, {
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      Home: () => this.moveCursor(0, event.shiftKey),
      End: () => this.moveCursor(epochs.at(-1) ?? 0, event.shiftKey),
      "+": zoom(0.5),
      "-": zoom(2),
      Escape: () => {
        this.anchorMs = undefined;
        if (this.query.narrowing.range) this.query.narrow({ range: undefined });
        else this.zoomTo(undefined);
      },
    });
  }
}
