// Replies with a baseline.

import type { Baseline, Costs, Flame, MetricTotal, RunInfo } from "../../../protocol/generated/messages.js";
import { sampleFlame, sampleRun } from "./samples.js";

export function changeFrom(before: number, total: number): Partial<Costs> {
  const change = total - before;
  return { self_change: change, total_change: change, change_percent: before ? (100 * change) / before : undefined };
}

/** The totals of a sample run against those of one that allocated `before`. */
export function comparedTotals(run: RunInfo, before: number): MetricTotal[] {
  return run.totals.map((metric, index) => {
    const baseline_total = sampleRun({}, before).totals[index]?.total ?? 0;
    return { ...metric, baseline_total, change_percent: changeFrom(baseline_total, metric.total).change_percent };
  });
}

export function withBaselines(run: RunInfo, befores: Partial<Record<Baseline["kind"], number>>): RunInfo {
  const baselines = (Object.entries(befores) as [Baseline["kind"], number][]).map(([kind, before]) => ({
    kind,
    start_unix_ms: 1_700_000_000_000,
    totals: comparedTotals(run, before),
    notes: [],
  }));
  return { ...run, baselines };
}

/** From the bytes before and after, by folded stack. */
export function comparedFlame(stacks: Record<string, [number, number]>, zoom?: string[], filter?: string): Flame {
  const flameOf = (value: (pair: [number, number]) => number) =>
    sampleFlame(Object.fromEntries(Object.entries(stacks).map(([stack, pair]) => [stack, value(pair)])), zoom, filter);
  const [before, after] = [flameOf(([first]) => first), flameOf(([, second]) => second)];
  const shape = flameOf((pair) => Math.max(...pair));
  const nodes = shape.nodes.map(({ start, width }, index) => {
    const node = after.nodes[index] ?? shape.nodes[0];
    if (!node) throw new Error("A flame has a root.");
    return { ...node, start, width, ...changeFrom(before.nodes[index]?.total ?? 0, node.total) };
  });
  return { ...shape, nodes };
}
