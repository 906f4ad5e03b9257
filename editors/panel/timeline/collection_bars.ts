// The timeline's bar for each garbage collection.

import type uPlot from "uplot";

import type { TimelineCollection } from "../../../protocol/generated/messages.js";

/** Stands for the bars among the names of the curves. */
export const barsName = "collections";

const capPixels = 5;

/** A faint band as wide as the collection was long, so that many do not hide the curves, under a solid cap. */
export function paintBars(plot: uPlot, bars: TimelineCollection[], colors: { usual: string; forced: string }): void {
  const { ctx, bbox } = plot;
  ctx.save();
  for (const { start_ms, end_ms, is_forced } of bars) {
    const start = Math.round(plot.valToPos(start_ms, "x", true));
    const end = Math.max(start + devicePixelRatio, plot.valToPos(end_ms, "x", true));
    const left = Math.max(start, bbox.left);
    const width = Math.min(end, bbox.left + bbox.width + devicePixelRatio) - left;
    if (width <= 0) continue;
    ctx.fillStyle = is_forced ? colors.forced : colors.usual;
    ctx.globalAlpha = 0.22;
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.globalAlpha = 1;
    ctx.fillRect(left, bbox.top - capPixels * devicePixelRatio, width, capPixels * devicePixelRatio);
  }
  ctx.restore();
}

/** The nearest bar, if it is within reach. */
export function barNear(bars: TimelineCollection[], timeMs: number, reachMs: number): TimelineCollection | undefined {
  const distanceOf = ({ start_ms, end_ms }: TimelineCollection) => Math.max(0, start_ms - timeMs, timeMs - end_ms);
  const inReach = bars.filter((bar) => distanceOf(bar) <= reachMs);
  return inReach.sort((one, other) => distanceOf(one) - distanceOf(other))[0];
}
