// The columns of figures that follow a row's function.

import type { Costs, SortColumn } from "../../../protocol/generated/messages.js";

export interface CostColumn {
  /** The field that it shows, and its name for sorting. */
  field: keyof Costs & SortColumn;
  title: "Self" | "Total";
  unit: "bytes" | "count";
}

const selfBytes: CostColumn = { field: "self_bytes", title: "Self", unit: "bytes" };
const totalBytes: CostColumn = { field: "total_bytes", title: "Total", unit: "bytes" };
const selfObjects: CostColumn = { field: "self_objects", title: "Self", unit: "count" };
const totalObjects: CostColumn = { field: "total_objects", title: "Total", unit: "count" };

export const treeColumns = [totalBytes, selfBytes, totalObjects, selfObjects];
export const methodColumns = [selfObjects, totalObjects, selfBytes, totalBytes];

export function unitName(column: CostColumn): string {
  return column.unit === "bytes" ? "bytes" : "objects";
}

/** For its header and its cells alike. */
export function classOf(column: CostColumn): string {
  return `cell-cost cost-${column.title.toLowerCase()} unit-${column.unit}`;
}
