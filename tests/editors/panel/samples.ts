// Replies of the kind that the daemon gives, written briefly.

import type { Flame, FlameNode, Knowledge, MethodRow, RunInfo, TreeRow } from "../../../protocol/generated/messages.js";

/** All but the timeline, which would need a reply of its own. */
export const knowsAll: Knowledge = {
  types: true,
  sizes: true,
  timeline: false,
  time_ranges: true,
  native_code: true,
  lines: true,
  machine_code: true,
};

export function sampleRun(changes: Partial<RunInfo> = {}, total = 1_000_000): RunInfo {
  return {
    run: "1",
    revision: 1,
    title: "Parser.Reads",
    state: "finished",
    result: "passed",
    totals: [
      { name: "alloc_space", label: "Allocated bytes", unit: "bytes", total },
      { name: "alloc_objects", label: "Allocated objects", unit: "count", total: total / 100 },
      { name: "inuse_space", label: "Bytes in use", unit: "bytes", total: 0 },
    ],
    test: { file: "/my c++/parser_test.cpp", line: 7 },
    notes: [],
    ...changes,
  };
}

/** A name with `::` is a library's. Each object has 100 bytes. */
export function sampleFrame(name: string, total = 1000, self = 0): MethodRow {
  return {
    key: name,
    name,
    label: name,
    full_name: `${name}(int)`,
    module: "app",
    is_user: !name.includes("::"),
    source: { file: `/src/${name}.cpp`, line: name.length },
    self,
    total,
    self_bytes: self,
    total_bytes: total,
    self_objects: self / 100,
    total_objects: total / 100,
    percent: total / 10_000,
  };
}

export function sampleBranch(name: string, depth: number, state: "open" | "closed" | "leaf"): TreeRow {
  const shape = { depth, has_children: state !== "leaf", is_expanded: state === "open" };
  return { ...sampleFrame(name), ...shape, percent_of_parent: 100, is_match: false };
}

/** From bytes by folded stack, such as `{"main;parse": 50}`, widest first. */
export function sampleFlame(stacks: Record<string, number>, zoom: string[] = [], filter?: string): Flame {
  const paths = Object.entries(stacks).map(([stack, value]) => ({ names: stack.split(";"), value }));
  const startsWith = (names: string[], id: string[]) => id.every((name, depth) => names[depth] === name);
  const sum = (chosen: typeof paths) => chosen.reduce((total, { value }) => total + value, 0);
  const under = (id: string[]) => paths.filter(({ names }) => startsWith(names, id));
  const isMatch = (name: string) => filter !== undefined && name.includes(filter);
  const nodes: FlameNode[] = [];

  const add = (id: string[], parent: number, start: number): number => {
    const total = sum(under(id));
    const name = id.at(-1) ?? "all";
    const width = Math.min(1, total / sum(under(zoom)));
    const index = nodes.length;
    nodes.push({
      ...sampleFrame(name, total, sum(under(id).filter(({ names }) => names.length === id.length))),
      ...(parent < 0 && { is_user: false, source: undefined, full_name: "" }),
      ...{ parent, start, width, depth: id.length, is_match: isMatch(name), is_remainder: false },
      percent: (100 * total) / sum(paths),
      percent_of_parent: (100 * total) / (nodes[parent]?.total ?? total),
    });
    const callees = new Set(under(id.length < zoom.length ? zoom : id).flatMap(({ names }) => names[id.length] ?? []));
    let left = start;
    for (const callee of callees) left += add([...id, callee], index, left);
    return width;
  };
  add([], -1, 0);

  const matched = sum(paths.filter(({ names }) => names.some(isMatch)));
  const search = filter === undefined ? {} : { matched, matched_percent: (100 * matched) / sum(paths) };
  return { metric: "alloc_space", nodes, zoomed: zoom.length, ...search };
}
