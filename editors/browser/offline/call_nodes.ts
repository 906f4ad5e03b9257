// A tree's rows as linked nodes. Nothing here recurses, since a stack may be deeper than a browser's own.

import type { Costs, TreeRow } from "../../../protocol/generated/messages.js";
import { type Matcher, percentOf } from "./rows.js";
import type { PrunedTree } from "./replies.js";

export interface CallNode {
  row: PrunedTree["rows"][number];
  parent: CallNode | undefined;
  /** Largest first. */
  children: CallNode[];
  /** Its total, with negative parts counted as positive. */
  magnitude: number;
  isMatch: boolean;
  /** It or a node above it matches, and so do all its stacks. */
  isWithinMatch: boolean;
  /** A node below it matches. */
  leadsToMatch: boolean;
}

const figures = [
  ["self", "total"],
  ["self_bytes", "total_bytes"],
  ["self_objects", "total_objects"],
] as const;

/** Every node, each after its parent. The rows are copies, which the caller may change. */
export function linkRows(rows: TreeRow[], matches?: Matcher): CallNode[] {
  const path: CallNode[] = [];
  const nodes = rows.map((row) => {
    const parent = path[row.depth - 1];
    const isMatch = (row.kind ?? "function") === "function" && (matches?.(row) ?? false);
    const isWithinMatch = isMatch || (parent?.isWithinMatch ?? false);
    const node: CallNode = {
      row: { ...row },
      parent,
      children: [],
      magnitude: 0,
      isMatch,
      isWithinMatch,
      leadsToMatch: false,
    };
    parent?.children.push(node);
    return (path[row.depth] = node);
  });
  for (const node of [...nodes].reverse()) {
    node.magnitude = magnitudeOf(node.row, node.children);
    node.leadsToMatch = node.children.some((child) => child.isMatch || child.leadsToMatch);
  }
  return nodes;
}

export function magnitudeOf({ self, total }: Costs, children: CallNode[]): number {
  const leftOut = total - self - sumOf(children, "total");
  return children.reduce((sum, child) => sum + child.magnitude, Math.abs(self) + Math.abs(leftOut));
}

export function rootsOf(nodes: CallNode[]): CallNode[] {
  return nodes.filter((node) => !node.parent);
}

export function idOf(node: CallNode | undefined): string[] {
  const keys: string[] = [];
  for (let step = node; step; step = step.parent) keys.push(step.row.key);
  return keys.reverse();
}

/** The nodes along an id, as far as they exist. */
export function follow(roots: CallNode[], id: string[]): CallNode[] {
  const path: CallNode[] = [];
  for (const key of id) {
    const next = (path.at(-1)?.children ?? roots).find((node) => node.row.key === key);
    if (!next) break;
    path.push(next);
  }
  return path;
}

type Pair = (typeof figures)[number];

/** `recount` gives each pair of self and total that the row has. `whole` is the profile's total. */
export function recounted<Row extends Costs>(
  costs: Row,
  whole: number,
  recount: (pair: Pair) => [number, number],
): Row {
  const changed: Costs = { ...costs };
  for (const pair of figures) {
    const [self, total] = pair;
    if (costs[total] !== undefined) [changed[self], changed[total]] = recount(pair);
  }
  const { total, total_bytes: bytes, total_objects: objects } = changed;
  const average_size = bytes !== undefined && objects ? bytes / objects : undefined;
  return { ...costs, ...changed, percent: percentOf(total, whole), average_size };
}

export function sumOf(nodes: CallNode[], figure: keyof Costs): number {
  return nodes.reduce((sum, { row }) => sum + (row[figure] ?? 0), 0);
}

/** Leaves the stacks that match, and recounts the nodes that lead to them. */
export function keepMatches(nodes: CallNode[], whole: number): CallNode[] {
  const isKept = (node: CallNode) => node.isWithinMatch || node.leadsToMatch;
  const kept = nodes.filter(isKept);
  for (const node of [...kept].reverse()) {
    if (node.isWithinMatch) continue;
    node.children = node.children.filter(isKept).sort(largestFirst);
    node.row = recounted(node.row, whole, ([, total]) => [0, sumOf(node.children, total)]);
  }
  return kept;
}

export function largestFirst(left: CallNode, right: CallNode): number {
  return Math.abs(right.row.total) - Math.abs(left.row.total);
}
