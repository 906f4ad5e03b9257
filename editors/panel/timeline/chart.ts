import uPlot from "uplot";

import type { Timeline, TimelineCollection, TimelineMark } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { formatTime, formatValue } from "../figures.js";
import type { TimeRange } from "../query/query_state.js";
import { barNear, barsName, paintBars } from "./collection_bars.js";
import { paletteIndex } from "./legend.js";
import { markElement } from "./marks.js";

export interface ChartPicture {
  timeline: Timeline;
  /** The part on screen. */
  window: TimeRange;
  range: TimeRange | undefined;
  /** The collection that is selected in the table. */
  marked: TimeRange | undefined;
  isShown: (series: string) => boolean;
}

interface ChartEvents {
  /** Undefined once the pointer has left. */
  onPoint: (timeMs: number | undefined) => void;
  onPick: (bar: TimelineCollection) => void;
  onDrag: (fromMs: number, toMs: number) => void;
  onWheel: (factor: number, aroundMs: number) => void;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const wholeSteps = Array.from({ length: 18 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/** Draws a timeline with uPlot. Curves of one unit share a scale, and each scale in use has its axis. */
export class Chart {
  readonly element = element("div", { class: "timeline-chart" });
  private readonly overlay = element("div", { class: "timeline-overlay" });
  private plot: uPlot | undefined;
  private picture: ChartPicture | undefined;
  /** The curves that `plot` was made for. */
  private madeFor = "";

  constructor(private readonly events: ChartEvents) {
    new ResizeObserver(() => this.plot?.setSize(this.size)).observe(this.element);
  }

  show(picture: ChartPicture): void {
    this.picture = picture;
    const { times_ms, series } = picture.timeline;
    const curves = JSON.stringify(series.map(({ name }) => [name, picture.isShown(name)]));
    if (!this.plot || curves !== this.madeFor) this.plot = this.create(picture);
    this.madeFor = curves;
    // Each value holds until the next, and the last one to the end.
    const end = Math.max(picture.window.toMs, times_ms.at(-1) ?? 0);
    this.plot.setData([[...times_ms, end], ...series.map(({ values }) => [...values, values.at(-1) ?? null])]);
    this.showOverlay(picture);
  }

  /** A canvas keeps its colours until it is drawn again. */
  repaint(): void {
    this.madeFor = "";
    if (this.picture) this.show(this.picture);
  }

  pointAt(timeMs: number | undefined): void {
    const { plot } = this;
    plot?.setCursor(
      timeMs === undefined ? { left: -10, top: -10 } : { left: plot.valToPos(timeMs, "x"), top: 0 },
      false,
    );
  }

  /** Where a moment is, in window coordinates. */
  lineAt(timeMs: number): DOMRect {
    const { left, top, width, height } = (this.plot?.over ?? this.element).getBoundingClientRect();
    const { fromMs = 0, toMs = 1 } = this.picture?.window ?? {};
    return new DOMRect(left + (width * (timeMs - fromMs)) / (toMs - fromMs), top, 0, height);
  }

  /** The collection that a pointer at this moment means. */
  barAt(timeMs: number): TimelineCollection | undefined {
    return barNear(this.bars, timeMs, this.reachMs);
  }

  marksAt(timeMs: number): TimelineMark[] {
    return this.picture?.timeline.marks.filter(({ time_ms }) => Math.abs(time_ms - timeMs) <= this.reachMs) ?? [];
  }

  /** How far the pointer may miss. */
  private get reachMs(): number {
    const { picture, plot } = this;
    return picture && plot ? (4 * (picture.window.toMs - picture.window.fromMs)) / plot.over.clientWidth : 0;
  }

  private get bars(): TimelineCollection[] {
    return this.picture?.isShown(barsName) ? (this.picture.timeline.collections ?? []) : [];
  }

  private get size(): { width: number; height: number } {
    return { width: Math.max(120, this.element.clientWidth), height: Math.max(40, this.element.clientHeight) };
  }

  private create({ timeline, isShown }: ChartPicture): uPlot {
    this.plot?.destroy();
    const style = getComputedStyle(this.element);
    const color = (name: string) => style.getPropertyValue(name);
    const font = `10px ${style.fontFamily}`;
    const shown = timeline.series.filter(({ name }) => isShown(name));
    const units = [...new Set(shown.map(({ unit }) => unit))];
    const axis = { font, stroke: color("--dim-text"), ticks: { show: false }, gap: 4 };
    const grid = { stroke: color("--chart-grid"), width: 1 };
    // An axis of one curve has its colour.
    const strokeOf = (unit: string) => {
      const [only, other] = shown.filter((series) => series.unit === unit);
      return only && !other ? color(`--series-${paletteIndex(timeline.series.indexOf(only))}`) : axis.stroke;
    };
    const valueAxes = units.map((unit, index): uPlot.Axis => ({
      ...axis,
      scale: unit,
      stroke: strokeOf(unit),
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- uPlot only declares its enum.
      side: index === 0 ? 3 : 1,
      size: unit === "bytes" ? 56 : 42,
      space: 22,
      incrs: wholeSteps,
      grid: { ...grid, show: index === 0 },
      values: (_, ticks) => ticks.map((tick) => formatTick(tick, unit)),
    }));
    const timeAxis: uPlot.Axis = {
      ...axis,
      size: 18,
      space: 80,
      grid: { show: false },
      values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => formatTime(tick, step)),
    };
    const curves = timeline.series.map(({ name, unit }, index): uPlot.Series => ({
      scale: unit,
      show: isShown(name),
      stroke: color(`--series-${paletteIndex(index)}`),
      fill: index === 0 ? color("--series-fill") : undefined,
      width: 1.25,
      paths: uPlot.paths.stepped?.({ align: 1 }),
      points: { show: false },
    }));
    const barColors = { usual: color("--collection"), forced: color("--forced-collection") };
    const fromZero: uPlot.Scale = { range: (_, least, most) => [Math.min(0, least), Math.max(1, most * 1.05)] };
    const options: uPlot.Options = {
      ...this.size,
      padding: [7, units.length > 1 ? 0 : 20, 0, units.length > 0 ? 0 : 20],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 3 }, bind: { dblclick: () => null } },
      scales: {
        x: { time: false, range: () => [this.picture?.window.fromMs ?? 0, this.picture?.window.toMs ?? 1] },
        ...Object.fromEntries(units.map((unit) => [unit, fromZero])),
      },
      axes: [timeAxis, ...valueAxes],
      series: [{}, ...curves],
      hooks: {
        setSelect: [(plot) => this.onSelect(plot)],
        drawAxes: [(plot) => paintBars(plot, this.bars, barColors)],
      },
    };
    const plot = new uPlot(options, undefined, this.element);
    this.listenTo(plot);
    plot.over.append(this.overlay);
    return plot;
  }

  private listenTo(plot: uPlot): void {
    const timeAt = ({ clientX }: MouseEvent) => plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x");
    plot.over.addEventListener("pointermove", (event) => this.events.onPoint(timeAt(event)));
    plot.over.addEventListener("pointerleave", () => this.events.onPoint(undefined));
    // uPlot swallows the click that ends a drag.
    plot.over.addEventListener("click", (event) => {
      const bar = this.barAt(timeAt(event));
      if (bar) this.events.onPick(bar);
    });
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      this.events.onWheel(Math.exp(event.deltaY / 400), timeAt(event));
    };
    plot.over.addEventListener("wheel", onWheel, { passive: false });
  }

  /** uPlot's own selection is only the drag. The overlay shows the range once it has snapped. */
  private onSelect(plot: uPlot): void {
    const { left, width } = plot.select;
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width > 0) this.events.onDrag(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
  }

  private showOverlay({ timeline, window, range, marked }: ChartPicture): void {
    const percentAt = (timeMs: number) => ((timeMs - window.fromMs) / (window.toMs - window.fromMs)) * 100;
    const parts = timeline.marks.map((mark) => markElement(mark, percentAt(mark.time_ms)));
    for (const [className, span] of Object.entries({ "timeline-marked": marked, "timeline-range": range })) {
      if (!span) continue;
      const band = element("div", { class: className });
      band.style.left = `${Math.max(-1, percentAt(span.fromMs))}%`;
      band.style.right = `${Math.max(-1, 100 - percentAt(span.toMs))}%`;
      parts.unshift(band);
    }
    this.overlay.replaceChildren(...parts);
  }
}

function formatTick(value: number, unit: string): string {
  if (unit === "bytes") return formatValue(value, unit).replace(".0 ", " ");
  return `${compact.format(value)}${unit === "percent" ? "%" : ""}`;
}
