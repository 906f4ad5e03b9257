// The visible rows of a tree, given what the user has opened, closed, sorted and filtered.

import type { Tree, TreeParams, TreeRow } from "../../../protocol/generated/messages.js";
import { type CallNode, follow, idOf, keepMatches, largestFirst, linkRows, rootsOf } from "./call_nodes.js";
import { matcherOf, orderBy, pageOf, percentOf } from "./rows.js";

/** `whole` is the profile's total. */
export function treePage(tree: Tree, params: TreeParams, whole: number): Tree {
  const matches = matcherOf(params.query);
  const linked = linkRows(tree.rows, matches);
  const nodes = matches ? (linked[0]?.row.kind ? keepFunctions : keepMatches)(linked, whole) : linked;
  const isLargeEnough = ({ row }: CallNode) => Math.abs(row.percent) >= (params.hide_below_percent ?? 0);
  for (const node of nodes) node.children = node.children.filter(isLargeEnough);
  const roots = rootsOf(nodes).filter(isLargeEnough).sort(largestFirst);

  const wantsHotPath = params.expand_hot_path !== undefined || params.show_hot_path === true;
  const hotPath = wantsHotPath ? hotPathFrom(roots, params.expand_hot_path ?? []) : [];
  const open = openNodes(nodes, roots, params);
  if (params.expand_hot_path) for (const node of hotPath.slice(0, -1)) open.add(node);

  const compare = orderBy(params.sort ?? "total", params.ascending);
  const lastFirst = (siblings: CallNode[]) => [...siblings].sort((a, b) => compare(a.row, b.row)).reverse();
  const visible: CallNode[] = [];
  const pending = lastFirst(roots);
  for (let node = pending.pop(); node; node = pending.pop()) {
    visible.push(node);
    if (open.has(node)) pending.push(...lastFirst(node.children));
  }

  const hot = new Set(
    params.show_hot_path ? hotPath.slice(Math.max(0, (params.expand_hot_path?.length ?? 0) - 1)) : [],
  );
  const rowOf = (node: CallNode): TreeRow => ({
    ...node.row,
    ...(matches && { percent_of_parent: percentOf(node.row.total, node.parent?.row.total ?? whole) }),
    has_children: node.children.length > 0,
    is_expanded: node.children.length > 0 && open.has(node),
    is_match: node.isMatch,
    is_hot: hot.has(node),
  });
  const { rows, row_count } = pageOf(visible, params);
  const page: Tree = { metric: tree.metric, rows: rows.map(rowOf), row_count, ancestors: idOf(rows[0]?.parent) };
  const hotEnd = hotPath.at(-1);
  if (hotEnd) page.hot_path = idOf(hotEnd);
  if (hotEnd && visible.includes(hotEnd)) page.hot_row = visible.indexOf(hotEnd);
  return page;
}

/** In the tree of processes and modules, a filter chooses functions and changes no figure. */
function keepFunctions(nodes: CallNode[]): CallNode[] {
  const isKept = (node: CallNode) => node.isMatch || node.leadsToMatch;
  for (const node of nodes) node.children = node.children.filter(isKept);
  return nodes.filter(isKept);
}

function openNodes(nodes: CallNode[], roots: CallNode[], params: TreeParams): Set<CallNode> {
  const open = new Set(nodes.filter((node) => params.expand_all ?? (node.leadsToMatch || node.row.kind === "process")));
  if (!params.query?.filter && !roots[0]?.row.kind) {
    for (let heaviest = roots[0]; heaviest; heaviest = heaviest.children[0]) open.add(heaviest);
  }
  const find = (id: string[]) => follow(roots, id).slice(id.length - 1);
  for (const node of (params.expanded ?? []).flatMap(find)) open.add(node);
  for (const node of (params.collapsed ?? []).flatMap(find)) open.delete(node);
  return open;
}

/** From the top to `start`, then one step, then on while the largest child has half of its parent. */
function hotPathFrom(roots: CallNode[], start: string[]): CallNode[] {
  const path = follow(roots, start);
  let least = 0;
  for (let [next] = path.at(-1)?.children ?? roots; next && Math.abs(next.row.total) >= least; [next] = next.children) {
    path.push(next);
    least = Math.abs(next.row.total) / 2;
  }
  return path;
}
