import type { SortColumn } from "../../../protocol/generated/messages.js";
import { button, element, setAttribute } from "../dom.js";
import { icon } from "../icons.js";
import { classOf, type CostColumn, unitName } from "./columns.js";

export interface Order {
  sort: SortColumn;
  ascending: boolean;
}

/** A table's column titles. With `onSort`, each that can be sorted by is a button. */
export class TableHeader {
  readonly element = element("div", { class: "table-header", role: "row", "aria-rowindex": "1" });
  private readonly sortable = new Map<SortColumn, HTMLElement>();

  constructor(
    columns: CostColumn[],
    private readonly onSort: ((column: SortColumn) => void) | undefined,
  ) {
    this.add("cell-function", "name", "Function", "");
    this.add("cell-share", "total", "Share", "of all");
    for (const column of columns) this.add(classOf(column), column.field, column.title, unitName(column));
  }

  showOrder({ sort, ascending }: Order): void {
    for (const [column, cell] of this.sortable) {
      setAttribute(cell, "aria-sort", column === sort ? (ascending ? "ascending" : "descending") : undefined);
    }
  }

  private add(className: string, column: SortColumn, title: string, unit: string): void {
    const { onSort } = this;
    const text = element("span", { class: "column-title" }, title, " ", element("small", {}, unit));
    const content = onSort ? button("column-sort", () => onSort(column), icon("chevron"), text) : text;
    const cell = element("div", { class: className, role: "columnheader" }, content);
    this.element.append(cell);
    if (onSort) this.sortable.set(column, cell);
  }
}
