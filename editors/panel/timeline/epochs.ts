// Where a time range can begin and end. Counters are kept by epoch, so the daemon can tell no finer times apart.

import type { TimeRange } from "../query/query_state.js";

/** The range between the boundaries nearest to two moments, and never less than the epoch around them. */
export function snapRange(epochEndsMs: number[], oneMs: number, otherMs: number): TimeRange | undefined {
  const boundaries = [0, ...epochEndsMs];
  const nearest = (time: number) =>
    boundaries.reduce((best, each) => (Math.abs(each - time) < Math.abs(best - time) ? each : best));
  const [fromMs, toMs] = [nearest(Math.min(oneMs, otherMs)), nearest(Math.max(oneMs, otherMs))];
  if (fromMs < toMs) return { fromMs, toMs };
  const end = epochEndsMs.find((each) => each > (oneMs + otherMs) / 2) ?? epochEndsMs.at(-1);
  return end ? { fromMs: stepBoundary(epochEndsMs, end, -1), toMs: end } : undefined;
}

/** The next boundary before or after a moment. There is none beyond the first and the last. */
export function stepBoundary(epochEndsMs: number[], timeMs: number, direction: -1 | 1): number {
  if (direction < 0) return epochEndsMs.findLast((each) => each < timeMs) ?? 0;
  return epochEndsMs.find((each) => each > timeMs) ?? epochEndsMs.at(-1) ?? 0;
}
