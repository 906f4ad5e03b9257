import type { SortColumn } from "../../../protocol/generated/messages.js";
import { attachMenu, iconButton } from "../controls.js";
import { button, element, setAttribute } from "../dom.js";
import { icon } from "../icons.js";
import { classOf, type Column } from "./columns.js";

export interface Order<Sort extends string = SortColumn> {
  sort: Sort;
  ascending: boolean;
}

/** The order after a click on a column: the other way round, or else text from A and figures from the largest. */
export function nextOrder(order: Order, sort: SortColumn): Order {
  return { sort, ascending: sort === order.sort ? !order.ascending : sort === "name" || sort === "module" };
}

/** A table's column titles and its menu of columns. With `onSort`, each that can be sorted by is a button. */
export class TableHeader {
  readonly element = element("div", { class: "table-header", role: "row", "aria-rowindex": "1" });
  private readonly first: HTMLElement;
  private readonly last: HTMLElement;
  private readonly sortable = new Map<SortColumn, HTMLElement>();
  private cells: HTMLElement[] = [];
  private order: Order | undefined;

  constructor(
    nameTitle: string,
    menuContent: () => HTMLElement[],
    private readonly onSort: ((column: SortColumn) => void) | undefined,
  ) {
    this.first = this.cell("cell-function", "name", nameTitle, "");
    const opener = iconButton("columns", "Columns", () => undefined);
    const menu = attachMenu(opener, "Columns", menuContent);
    this.last = element("div", { class: "cell-menu", role: "columnheader" }, opener, menu);
    this.element.append(this.first, this.last);
  }

  /** The first and last cells stay, since the menu may be open while it changes the others. */
  showColumns(columns: Column[]): void {
    for (const cell of this.cells) cell.remove();
    this.cells = columns.map((column) => this.cell(classOf(column), column.sort, column.title, column.subtitle));
    this.first.after(...this.cells);
    this.showOrder(this.order);
  }

  showOrder(order: Order | undefined): void {
    this.order = order;
    markOrder(this.sortable, order);
  }

  private cell(className: string, sort: SortColumn | undefined, title: string, subtitle: string): HTMLElement {
    const { onSort } = this;
    const cell = headerCell(className, title, subtitle, onSort && sort && (() => onSort(sort)));
    if (onSort && sort) this.sortable.set(sort, cell);
    return cell;
  }
}

export function headerCell(className: string, title: string, subtitle: string, onSort?: () => void): HTMLElement {
  const text = element("span", { class: "column-title" }, title, " ", element("small", {}, subtitle));
  const content = onSort ? button("column-sort", onSort, icon("chevron"), text) : text;
  return element("div", { class: className, role: "columnheader" }, content);
}

export function markOrder(cells: ReadonlyMap<string, HTMLElement>, order: Order<string> | undefined): void {
  const direction = order?.ascending ? "ascending" : "descending";
  for (const [column, cell] of cells) setAttribute(cell, "aria-sort", column === order?.sort ? direction : undefined);
}
