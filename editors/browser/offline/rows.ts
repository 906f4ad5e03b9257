// Filters, sorts and pages rows as the daemon does.

import type { Costs, MethodsParams, PageParams, Query, SortColumn } from "../../../protocol/generated/messages.js";

interface Row extends Costs {
  key: string;
  name: string;
  label: string;
  module: string;
}

export type Matcher = (row: { name: string; label: string }) => boolean;

/** Undefined without a filter. */
export function matcherOf(query: Query | undefined): Matcher | undefined {
  const filter = query?.filter?.toLowerCase();
  return filter ? ({ name, label }) => [name, label].some((text) => text.toLowerCase().includes(filter)) : undefined;
}

export function percentOf(part: number, whole: number): number {
  return whole > 0 ? (100 * part) / whole : 0;
}

export function compare(first: number | string, second: number | string): number {
  return Number(first > second) - Number(first < second);
}

/** A comparison for `sort`. A profile of differences has negative figures, which rank by their size. */
export function orderBy(sort: SortColumn, ascending = sort === "name" || sort === "module") {
  const valueOf = (row: Row) => {
    if (sort === "name") return row.label;
    return sort === "module" ? row.module : Math.abs(row[sort] ?? 0);
  };
  return (left: Row, right: Row): number =>
    compare(valueOf(left), valueOf(right)) * (ascending ? 1 : -1) ||
    compare(Math.abs(right.total), Math.abs(left.total)) ||
    compare(left.label, right.label) ||
    compare(left.key, right.key);
}

export function pageOf<Item>(rows: Item[], { offset = 0, limit = Infinity }: PageParams) {
  return { rows: rows.slice(offset, offset + limit), row_count: rows.length };
}

/** A page of the functions, lines or types. */
export function listPage<Item extends Row & { self_percent?: number }>(
  list: { metric: string; rows: Item[] },
  params: MethodsParams,
  matches: ((row: Item) => boolean) | undefined = matcherOf(params.query),
) {
  let sum = 0;
  const rows = list.rows
    .filter((row) => matches?.(row) ?? true)
    .sort(orderBy(params.sort ?? "self", params.ascending))
    .map((row) => (row.self_percent === undefined ? row : { ...row, sum_percent: (sum += row.self_percent) }));
  return { metric: list.metric, ...pageOf(rows, params) };
}
