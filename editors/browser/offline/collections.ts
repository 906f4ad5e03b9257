// Sorts and pages the collections as the daemon does.

import type { CollectionList, CollectionRow, CollectionsParams } from "../../../protocol/generated/messages.js";
import { pageOf } from "./rows.js";
import type { Replies } from "./replies.js";

export function collectionPage(list: CollectionList, replies: Replies, params: CollectionsParams): CollectionList {
  const rows = sorted(list.rows, params);
  const { totals } = replies.run;
  const metric = totals.find(({ name }) => name === params.query?.metric) ?? totals[0];
  const unit = metric?.unit === "count" ? "count" : "bytes";
  const selected = rows.find(({ number }) => number === params.selected) ?? rows[0];
  const types = replies.collection_types?.find((each) => each.number === selected?.number && each.unit === unit);
  return { ...list, ...pageOf(rows, params), types };
}

/** By number means as they were recorded, and what a row does not tell comes last. */
function sorted(rows: CollectionRow[], { sort = "number", ascending = sort === "number" }: CollectionsParams) {
  if (sort === "number") return ascending ? rows : rows.toReversed();
  const keyOf = (row: CollectionRow) => {
    const value = row[sort as keyof CollectionRow];
    return value === undefined ? Infinity : Number(value) * (ascending ? 1 : -1);
  };
  return rows.toSorted((left, right) => keyOf(left) - keyOf(right) || 0);
}
