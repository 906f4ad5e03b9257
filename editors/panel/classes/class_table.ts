import type { ClassRow, ClassTable as ClassPage } from "../../../protocol/generated/messages.js";
import { changeClass, formatChange } from "../change.js";
import { element, setAttribute, setText } from "../dom.js";
import { type Certainty, formatCount, formatMeasured } from "../figures.js";
import { headerCell, markOrder, type Order } from "../tables/table_header.js";
import { VirtualRows } from "../tables/virtual_rows.js";
import { printable } from "../text.js";

type Figure = "count" | "bytes" | "count_change" | "bytes_change" | "accumulated_count" | "accumulated_bytes";
export type ClassSort = "name" | Figure;

interface Column {
  field: Figure;
  title: string;
  unit: "count" | "bytes";
  tooltip: string;
}

const columns: Column[] = [
  { field: "count", title: "Live", unit: "count", tooltip: "The objects in the heap at the snapshot" },
  { field: "bytes", title: "Live", unit: "bytes", tooltip: "Their own size, without what they refer to" },
  { field: "count_change", title: "Change", unit: "count", tooltip: "From the other snapshot" },
  { field: "bytes_change", title: "Change", unit: "bytes", tooltip: "From the other snapshot" },
  { field: "accumulated_count", title: "Accum.", unit: "count", tooltip: "Accumulated since the last reset" },
  { field: "accumulated_bytes", title: "Accum.", unit: "bytes", tooltip: "Accumulated since the last reset" },
];

const accumulators = {
  traced: { text: "allocations", tooltip: "All that was allocated since the last reset, even if it is gone again" },
  untraced: { text: "net change", tooltip: "Only the change in live objects, since the class was not traced" },
};

export function isChange(field: ClassSort): boolean {
  return field === "count_change" || field === "bytes_change";
}

interface Row {
  id: string[];
  item: ClassRow;
}

interface Slot {
  element: HTMLElement;
  name: HTMLElement;
  module: HTMLElement;
  figures: { column: Column; cell: HTMLElement }[];
  accumulator: HTMLElement;
  trace: HTMLElement;
}

interface TableEvents {
  onScroll: () => void;
  onSort: (field: ClassSort) => void;
  onSelect: () => void;
  onOpen: (row: ClassRow) => void;
  onTrace: (row: ClassRow) => void;
  onAllocations: (row: ClassRow) => void;
  /** A row tells how it was at its snapshot, and the user may have changed that since. */
  isTraced: (row: ClassRow) => boolean;
}

/** One row for each class of a snapshot. */
export class ClassTable extends VirtualRows<Row, Slot> {
  readonly header = { element: element("div", { class: "table-header", role: "row", "aria-rowindex": "1" }) };
  private readonly titles = new Map<string, HTMLElement>();
  private certainty: Certainty = "exact";

  constructor(private readonly events: TableEvents) {
    super({ label: "Classes", role: "grid", onScroll: events.onScroll });
    this.element.classList.add("classes");
    this.titles.set(
      "name",
      headerCell("cell-function", "Class", "", () => events.onSort("name")),
    );
    for (const column of columns) {
      const { field, title, unit, tooltip } = column;
      const cell = headerCell(classOf(column), title, unit === "count" ? "objects" : unit, () => events.onSort(field));
      cell.title = tooltip;
      this.titles.set(field, cell);
    }
    const others = [headerCell("cell-accumulator", "Accum.", "counts"), headerCell("cell-trace", "Trace", "")];
    this.header.element.append(...this.titles.values(), ...others);
    this.element.prepend(this.header.element);
  }

  get selected(): ClassRow | undefined {
    return this.selection?.row.item;
  }

  show(page: ClassPage, offset: number, order: Order<ClassSort>, certainty: Certainty): void {
    this.certainty = certainty;
    this.element.classList.toggle("is-compared", page.count_change !== undefined);
    markOrder(this.titles, order);
    const rows = page.rows.map((item) => ({ id: [item.key, item.module], item }));
    this.showPage({ offset, rows, rowCount: page.row_count }, "No classes.");
  }

  showTracing(canTrace: boolean): void {
    this.element.classList.toggle("can-trace", canTrace);
    this.render();
  }

  announceSelection(): void {
    this.events.onSelect();
  }

  protected createSlot(): Slot {
    const cellOf = (className: string, ...content: Node[]) =>
      element("div", { class: className, role: "gridcell" }, ...content);
    const name = element("span", { class: "function-name" });
    const module = element("span", { class: "row-aside" });
    const figures = columns.map((column) => ({ column, cell: cellOf(classOf(column)) }));
    const accumulator = cellOf("cell-accumulator");
    const title = "Record the allocations of this class, with their stacks (T)";
    const trace = element("span", { class: "trace-box", role: "checkbox", "aria-label": "Trace", title });
    const cells = [
      cellOf("cell-function", element("span", { class: "function-text" }, name, module)),
      ...figures.map(({ cell }) => cell),
      accumulator,
      cellOf("cell-trace", trace),
    ];
    const row = element("div", { class: "table-row", role: "row" }, ...cells);
    return { element: row, name, module, figures, accumulator, trace };
  }

  protected fillSlot({ name, module, figures, accumulator, trace }: Slot, { item }: Row): void {
    setText(name, printable(item.label));
    name.title = [item.name, item.module].filter(Boolean).map(printable).join("\n");
    setText(module, printable(item.module));
    for (const { column, cell } of figures) {
      const { field, unit } = column;
      const value = item[field] ?? 0;
      const isSigned = isChange(field) || (field.startsWith("accumulated") && !item.is_traced);
      setText(cell, isSigned ? formatChange(value, unit, this.certainty) : formatMeasured(value, unit, this.certainty));
      cell.className = `${classOf(column)} ${value === 0 ? "is-nothing" : isChange(field) ? changeClass(value) : ""}`;
      cell.title = value && unit === "bytes" ? `${formatCount(value)} bytes` : "";
    }
    const { text, tooltip } = accumulators[item.is_traced ? "traced" : "untraced"];
    setText(accumulator, text);
    accumulator.title = tooltip;
    accumulator.classList.toggle("is-nothing", !item.is_traced);
    setAttribute(trace, "aria-checked", this.events.isTraced(item));
  }

  protected override onRowClick({ item }: Row, target: Element, clicks: number): void {
    if (target.closest(".cell-trace")) this.events.onTrace(item);
    else if (clicks === 2) this.events.onOpen(item);
  }

  protected override keysFor(row: Row | undefined): Record<string, () => void> {
    if (!row) return {};
    const { onOpen, onTrace, onAllocations } = this.events;
    const open = () => onOpen(row.item);
    return { Enter: open, " ": open, t: () => onTrace(row.item), a: () => onAllocations(row.item) };
  }
}

function classOf({ field }: Column): string {
  return isChange(field) ? "cell-change" : "cell-measure";
}
