import type { CollectionList, CollectionRow } from "../../../protocol/generated/messages.js";
import { element, setText } from "../dom.js";
import { headerCell, markOrder, type Order } from "../tables/table_header.js";
import { VirtualRows } from "../tables/virtual_rows.js";
import { type CollectionColumn, columnsFor, type SortField } from "./columns.js";

interface Row {
  id: string[];
  item: CollectionRow;
}

interface Slot {
  element: HTMLElement;
  cells: { column: CollectionColumn; cell: HTMLElement }[];
}

interface TableEvents {
  onScroll: () => void;
  onSort: (field: SortField) => void;
  onSelect: (selected: CollectionRow | undefined) => void;
}

/** One row for each garbage collection. It scrolls sideways, since the phases seldom fit. */
export class CollectionTable extends VirtualRows<Row, Slot> {
  readonly header = { element: element("div", { class: "table-header", role: "row", "aria-rowindex": "1" }) };
  private columns: CollectionColumn[] = [];
  private titles = new Map<string, HTMLElement>();
  private sizeStep: number | undefined;

  constructor(private readonly events: TableEvents) {
    super({ label: "Collections", role: "grid", onScroll: events.onScroll });
    this.element.classList.add("collections");
    this.element.prepend(this.header.element);
  }

  /** Another run has other columns and rows. */
  reset(): void {
    this.showColumns([]);
    this.showPage({ offset: 0, rows: [], rowCount: 0 }, "");
  }

  show({ rows, row_count, size_step }: CollectionList, offset: number, order: Order<SortField>): void {
    this.sizeStep = size_step;
    const columns = columnsFor(rows, this.columns);
    if (columns.length !== this.columns.length) this.showColumns(columns);
    markOrder(this.titles, order);
    // The numbers start again where a log holds several runs of its program.
    const rowOf = (item: CollectionRow) => ({ id: [String(item.number), String(item.time_ms)], item });
    this.showPage({ offset, rows: rows.map(rowOf), rowCount: row_count }, "No collections.");
  }

  /** Selects the row if it is on the page, and returns whether it is. */
  moveToMatch(matches: (row: CollectionRow) => boolean): boolean {
    const found = this.page.rows.findIndex(({ item }) => matches(item));
    if (found >= 0) this.moveTo(this.page.offset + found);
    return found >= 0;
  }

  announceSelection(): void {
    this.events.onSelect(this.selection?.row.item);
  }

  protected createSlot(): Slot {
    const cells = this.columns.map((column) => {
      const cell = element("div", { class: `cell-measure${column.id === "is_forced" ? " is-forced" : ""}` });
      cell.role = "gridcell";
      cell.style.width = `${widthOf(column)}ch`;
      return { column, cell };
    });
    return { element: element("div", { class: "table-row", role: "row" }, ...cells.map(({ cell }) => cell)), cells };
  }

  protected fillSlot({ cells }: Slot, { item }: Row): void {
    for (const { column, cell } of cells) {
      const text = column.textOf(item, this.sizeStep);
      setText(cell, text ?? "unknown");
      cell.classList.toggle("is-nothing", text === undefined);
    }
  }

  private showColumns(columns: CollectionColumn[]): void {
    this.columns = columns;
    const titleOf = (column: CollectionColumn) => {
      const { title, subtitle, tooltip, sort } = column;
      const cell = headerCell("cell-measure", title, subtitle, sort && (() => this.events.onSort(sort)));
      cell.title = tooltip;
      cell.style.width = `${widthOf(column)}ch`;
      return cell;
    };
    this.titles = new Map(columns.map((column) => [column.id, titleOf(column)]));
    this.header.element.replaceChildren(...this.titles.values());
    const width = columns.reduce((sum, column) => sum + widthOf(column), 0);
    this.element.style.setProperty("--narrowest", `calc(${width}ch + 3px + var(--gutter))`);
    this.dropSlots();
  }
}

/** In the width of a digit, which a title's letters fall short of. */
function widthOf({ width, title }: CollectionColumn): number {
  return Math.max(width, Math.ceil(Math.min(title.length, 30) * 0.8) + 2);
}
