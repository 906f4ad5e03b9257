// Where the daemon's nodes go on screen, and how to get from one block to the next. Knows nothing of the DOM.

import type { Flame, FlameNode } from "../../../protocol/generated/messages.js";

export interface Block {
  /** For a fold, the first of its frames. */
  node: FlameNode;
  /** 0 at the bottom. */
  row: number;
  parent: Block | undefined;
  /** The keys that it adds to its parent's id: none for the root, several for a fold. */
  keys: string[];
}

export type Direction = "callee" | "caller" | "left" | "right";

/** A shorter run of frames is not worth a click. */
const shortestFold = 3;

export function isFold(block: Block): boolean {
  return block.keys.length > 1;
}

export function idOf(block: Block): string[] {
  const parts: string[][] = [];
  for (let each: Block | undefined = block; each; each = each.parent) parts.push(each.keys);
  return parts.reverse().flat();
}

export class FlameLayout {
  /** Depth first. */
  readonly blocks: Block[] = [];
  /** Each from left to right. */
  readonly rows: Block[][] = [];
  readonly zoomed: Block | undefined;
  /** Whether folding makes, or would make, any difference. */
  readonly canFold: boolean;
  readonly hasBaseline: boolean;
  /** Where nothing changed, the usual colours say more than grey would. */
  readonly showsChange: boolean;

  /** With `fold`, the framework's frames that only lead up to the user's code share one row. */
  constructor(
    readonly flame: Flame,
    fold: boolean,
  ) {
    const continuations = foldContinuations(flame);
    this.canFold = continuations.size > 0;
    this.hasBaseline = flame.nodes[0]?.total_change !== undefined;
    this.showsChange = flame.nodes.some((node) => Boolean(node.total_change) || Boolean(node.self_change));
    const blockOfNode: Block[] = [];
    flame.nodes.forEach((node, index) => {
      const parent = blockOfNode[node.parent];
      if (fold && parent && continuations.has(index)) {
        parent.keys.push(node.key);
        blockOfNode.push(parent);
        return;
      }
      const block = { node, parent, row: parent ? parent.row + 1 : 0, keys: parent ? [node.key] : [] };
      blockOfNode.push(block);
      this.blocks.push(block);
      (this.rows[block.row] ??= []).push(block);
    });
    this.zoomed = blockOfNode[flame.zoomed];
  }

  /** `x` is from 0 to 1. */
  at(row: number, x: number): Block | undefined {
    return this.rows[row]?.find(({ node }) => node.start <= x && x < node.start + node.width);
  }

  /** The block with this id, or the fold that holds it. */
  find(id: string[]): Block | undefined {
    let block = this.blocks[0];
    for (let depth = 0; block && depth < id.length; depth += block?.keys.length ?? 0) {
      const parent: Block = block;
      block = this.rows[parent.row + 1]?.find((each) => each.parent === parent && each.keys[0] === id[depth]);
    }
    return block;
  }

  neighbour(block: Block, direction: Direction): Block | undefined {
    if (direction === "caller") return block.parent;
    if (direction === "callee") return this.rows[block.row + 1]?.find((each) => each.parent === block);
    const row = this.rows[block.row] ?? [];
    return row[row.indexOf(block) + (direction === "left" ? -1 : 1)];
  }

  /** Wraps around at the end. */
  nextMatch(after: Block | undefined): Block | undefined {
    const start = after ? this.blocks.indexOf(after) + 1 : 0;
    return [...this.blocks.slice(start), ...this.blocks.slice(0, start)].find((block) => block.node.is_match);
  }

  /** Where reading starts: the zoomed block, or else the first of the user's frames, past the program's `main`. */
  get start(): Block | undefined {
    if (this.zoomed?.parent) return this.zoomed;
    return this.blocks.find(({ node }) => node.is_user && node.name !== "main") ?? this.blocks[0];
  }
}

/** The indices of the nodes that can join their parent's block. */
function foldContinuations({ nodes, zoomed }: Flame): Set<number> {
  // A `main` that came prebuilt with the framework is in the user's executable, but has no source.
  const isOwn = (node: FlameNode) => node.is_user && node.source !== undefined;
  const fillsWidth = (node: FlameNode) => node.width >= 1 - 1e-9;
  // Nodes come depth first, so a parent is before its children.
  const isUnderOwn: boolean[] = [];
  for (const node of nodes) isUnderOwn.push(isOwn(node) || (isUnderOwn[node.parent] ?? false));
  const leadsToOwn = new Set<number>();
  for (let index = nodes.length - 1; index > 0; index--) {
    const node = nodes[index];
    if (node && (isOwn(node) || leadsToOwn.has(index))) leadsToOwn.add(node.parent);
  }

  const runs: number[][] = [];
  nodes.forEach((node, index) => {
    if (index === 0 || index === zoomed || isOwn(node) || node.is_match || node.self !== 0) return;
    // Each thread, and each resumption of an async method, has frames of its own before the user's.
    if (!leadsToOwn.has(index) || (isUnderOwn[index] && !fillsWidth(node))) return;
    const run = runs.at(-1);
    const isAsWide = fillsWidth(node) || node.width >= (nodes[node.parent]?.width ?? 0) - 1e-9;
    if (run?.at(-1) === node.parent && isAsWide) run.push(index);
    else runs.push([index]);
  });
  return new Set(runs.flatMap((run) => (run.length >= shortestFold ? run.slice(1) : [])));
}
