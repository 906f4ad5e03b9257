// Lays the flame graph out from the call tree, for any zoom and search.

import type { Flame, FlameNode, FlameParams } from "../../../protocol/generated/messages.js";
import { type CallNode, follow, linkRows, magnitudeOf, recounted, rootsOf, sumOf } from "./call_nodes.js";
import { matcherOf, percentOf } from "./rows.js";
import type { Variant } from "./replies.js";

const defaultMinShare = 0.001;

/** A block whose place in the list is not known yet. Its sizes are in the metric's unit. */
interface Pending {
  block: FlameNode;
  start: number;
  magnitude: number;
  children: CallNode[];
}

export function flameOf({ metric, root, tree }: Variant, params: FlameParams): Flame {
  const matches = matcherOf(params.query);
  const calls = linkRows(tree.rows, matches);
  const roots = rootsOf(calls);
  const whole = magnitudeOf(root, roots);
  const path = follow(roots, params.zoom ?? []).filter((call) => call.magnitude > 0);
  const nodes = [root, ...path.map((call, parent) => blockOf(call, parent))];
  const zoomed = path.length;
  const fullWidth = path.at(-1)?.magnitude ?? whole;
  const narrowest = Math.max(1, (params.min_share ?? defaultMinShare) * fullWidth);

  const pending: Pending[] = [];
  const queueChildren = ({ block, start, magnitude, children }: Pending) => {
    const parent = nodes.length - 1;
    const siblings: Pending[] = [];
    let end = start;
    for (const call of children.filter((child) => child.magnitude >= narrowest)) {
      siblings.push({ block: blockOf(call, parent), start: end, magnitude: call.magnitude, children: call.children });
      end += call.magnitude;
    }
    const rest = start + magnitude - Math.abs(block.self) - end;
    if (rest > 0) {
      const remainder = { ...remainderOf(block, children, narrowest, whole), parent };
      siblings.push({ block: remainder, start: end, magnitude: rest, children: [] });
    }
    pending.push(...siblings.reverse());
  };
  queueChildren({
    block: nodes[zoomed] ?? root,
    start: 0,
    magnitude: fullWidth,
    children: path.at(-1)?.children ?? roots,
  });
  for (let next = pending.pop(); next; next = pending.pop()) {
    nodes.push({ ...next.block, start: next.start / fullWidth, width: next.magnitude / fullWidth });
    if (!next.block.is_remainder) queueChildren(next);
  }

  if (!matches) return { metric, nodes, zoomed };
  const outermostMatches = calls.filter((call) => call.isMatch && !call.parent?.isWithinMatch);
  const matched = sumOf(outermostMatches, "total");
  return { metric, nodes, zoomed, matched, matched_percent: percentOf(matched, whole) };
}

function blockOf({ row, isMatch }: CallNode, parent: number): FlameNode {
  return { ...row, parent, depth: row.depth + 1, start: 0, width: 1, is_match: isMatch, is_remainder: false };
}

/** Stands for the children that are too narrow to draw, and for those that the file left out. */
function remainderOf(block: FlameNode, children: CallNode[], narrowest: number, whole: number): FlameNode {
  const wide = children.filter(({ magnitude }) => magnitude >= narrowest);
  const narrow = children.filter(({ magnitude }) => magnitude > 0 && magnitude < narrowest);
  const costs = recounted(block, whole, ([self, total]) => [
    sumOf(narrow, self),
    (block[total] ?? 0) - (block[self] ?? 0) - sumOf(wide, total),
  ]);
  const name = costs.total === sumOf(narrow, "total") ? `${narrow.length} more` : "smaller calls";
  return {
    ...costs,
    key: "remainder",
    name,
    label: name,
    full_name: name,
    module: "",
    is_user: false,
    source: undefined,
    depth: block.depth + 1,
    percent_of_parent: percentOf(costs.total, block.total),
    is_match: narrow.some((call) => call.isMatch || call.leadsToMatch),
    is_remainder: true,
  };
}
