import type { SortColumn } from "../../../protocol/generated/messages.js";
import { type Certainty, certaintyOf, formatMeasured, metricOf } from "../figures.js";
import type { OpenMode } from "../host.js";
import type { ViewContext, ViewInput } from "../view.js";
import { ColumnChoice } from "./column_choice.js";
import type { Column, ColumnSet } from "./columns.js";
import { TableHeader } from "./table_header.js";
import { branchOf, kindOf, type Row, RowElement } from "./table_row.js";
import { type Page, type RowsOptions, VirtualRows } from "./virtual_rows.js";

export interface TableOptions extends RowsOptions {
  /** What a row is, and the title of the first column. */
  noun: string;
  columns: ColumnSet;
  onToggle?: (row: Row) => void;
  onSort?: (column: SortColumn) => void;
}

/** A list or tree of functions, lines or types, with their costs. */
export class VirtualTable extends VirtualRows<Row, RowElement> {
  readonly header: TableHeader;
  private readonly columnChoice: ColumnChoice;
  private columns: Column[] = [];
  private certainty: Certainty = "exact";
  private hasMarks = false;

  constructor(
    private readonly context: ViewContext,
    private readonly options: TableOptions,
  ) {
    super(options);
    this.columnChoice = new ColumnChoice(context.choices, options.label, options.columns);
    const menuContent = () => this.columnChoice.checkboxes(this.element.offsetWidth, () => this.render());
    this.header = new TableHeader(options.noun, menuContent, options.onSort);
    this.element.prepend(this.header.element);
  }

  /** Whether the rows are known to be without a field. */
  lacks(field: string): boolean {
    return this.columnChoice.lacks(field);
  }

  show(page: Page<Row>, { run, query }: ViewInput): void {
    this.certainty = certaintyOf(run);
    this.hasMarks = page.rows.some((row) => kindOf(row));
    const metric = metricOf(run, query);
    if (metric) this.columnChoice.learn(page.rows, { run, query }, metric);
    const deepest = Math.max(1, ...page.rows.map((row) => branchOf(row)?.depth ?? 0));
    this.body.style.setProperty("--deepest", String(deepest));
    const largestCount = Math.max(0, ...run.totals.map(({ unit, total }) => (unit === "count" ? total : 0)));
    const longestCount = formatMeasured(largestCount, "count", this.certainty).length;
    this.element.style.setProperty("--longest-count", String(longestCount));
    this.showPage(page, query.filter === undefined ? "None." : "Nothing matches the filter.");
  }

  announceSelection(): void {
    this.context.onSelect(this.selection?.row.subject);
  }

  protected createSlot(): RowElement {
    return new RowElement(this.columns);
  }

  protected fillSlot(slot: RowElement, row: Row): void {
    slot.show(row, this.certainty, this.hasMarks);
  }

  protected override render(): void {
    this.showColumns();
    super.render();
  }

  protected override onRowClick(row: Row, target: Element, clicks: number): void {
    if (target.closest(".twisty")) this.options.onToggle?.(row);
    else if (target.closest(".source-link") || clicks === 2) this.open(row, "reveal");
  }

  protected override keysFor(row: Row | undefined, index: number): Record<string, () => void> {
    return {
      ArrowRight: () => this.stepIn(row, index),
      ArrowLeft: () => this.stepOut(row, index),
      Enter: () => this.open(row, "focus"),
      " ": () => this.open(row, "reveal"),
    };
  }

  private showColumns(): void {
    const columns = this.columnChoice.shownAt(this.element.offsetWidth);
    if (JSON.stringify(columns) === JSON.stringify(this.columns)) return;
    this.columns = columns;
    this.header.showColumns(columns);
    this.element.style.setProperty("--columns", String(columns.length));
    this.dropSlots();
  }

  /** The parent of a row at `depth` is the nearest shallower row from `from` upwards, which may be pages away. */
  private moveToParent(from: number, depth: number): void {
    let index = from;
    while ((branchOf(this.rowAt(index))?.depth ?? -1) >= depth) index--;
    this.moveTo(index);
    if (this.awaitedMove) this.awaitedMove = () => this.moveToParent(index, depth);
  }

  private open(row: Row | undefined, mode: OpenMode): void {
    if (row?.subject) this.context.open(row.subject, mode);
    else if (row) this.options.onToggle?.(row);
  }

  private stepIn(row: Row | undefined, index: number): void {
    const branch = branchOf(row);
    if (!row || !branch?.has_children) return;
    if (branch.is_expanded) this.moveTo(index + 1);
    else this.options.onToggle?.(row);
  }

  private stepOut(row: Row | undefined, index: number): void {
    const branch = branchOf(row);
    if (!row || !branch) return;
    if (branch.has_children && branch.is_expanded) this.options.onToggle?.(row);
    else if (branch.depth > 0) this.moveToParent(index - 1, branch.depth);
  }
}
