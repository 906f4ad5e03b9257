// Compares, filters, sorts and pages the classes of snapshots as the daemon does.

import type { ClassesParams, ClassRow, ClassTable } from "../../../protocol/generated/messages.js";
import { compare, matcherOf, pageOf } from "./rows.js";

type Figure = "count" | "bytes" | "accumulated_count" | "accumulated_bytes" | "count_change" | "bytes_change";

export function classPage(shown: ClassTable, against: ClassTable | undefined, params: ClassesParams): ClassTable {
  const matches = matcherOf(params.query);
  const all = against ? withChanges(shown.rows, against.rows) : shown.rows;
  const rows = sorted(matches ? all.filter(matches) : all, params);
  const sum = (figure: Figure) => rows.reduce((total, row) => total + (row[figure] ?? 0), 0);
  const changes = against && { count_change: sum("count_change"), bytes_change: sum("bytes_change") };
  return { ...shown, ...pageOf(rows, params), count: sum("count"), bytes: sum("bytes"), ...changes };
}

/** A class that is gone gets a row too. */
function withChanges(rows: ClassRow[], before: ClassRow[]): ClassRow[] {
  const present = new Set(rows.map(({ key }) => key));
  const gone = before
    .filter(({ key, count, bytes }) => !present.has(key) && (count !== 0 || bytes !== 0))
    .map((row) => ({ ...row, count: 0, bytes: 0, accumulated_count: 0, accumulated_bytes: 0 }));
  const old = new Map(before.map((row) => [row.key, row]));
  return [...rows, ...gone].map((row) => {
    const { count = 0, bytes = 0 } = old.get(row.key) ?? {};
    return { ...row, count_change: row.count - count, bytes_change: row.bytes - bytes };
  });
}

function sorted(rows: ClassRow[], { sort = "bytes", ascending = sort === "name" }: ClassesParams): ClassRow[] {
  const sign = ascending ? 1 : -1;
  const byName = (left: ClassRow, right: ClassRow) =>
    compare(left.label, right.label) || compare(left.name, right.name);
  if (sort === "name") return rows.toSorted((left, right) => sign * byName(left, right));
  const figureOf = (row: ClassRow) => row[sort as Figure] ?? 0;
  return rows.toSorted((left, right) => sign * compare(figureOf(left), figureOf(right)) || byName(left, right));
}
