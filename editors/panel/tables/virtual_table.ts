import type { SortColumn } from "../../../protocol/generated/messages.js";
import { handleKey } from "../controls.js";
import { element, setAttribute, uniqueId } from "../dom.js";
import { type Certainty, certaintyOf, formatMeasured, metricOf } from "../figures.js";
import type { OpenMode } from "../host.js";
import type { ViewContext, ViewInput } from "../view.js";
import { ColumnChoice } from "./column_choice.js";
import type { Column, ColumnSet } from "./columns.js";
import { TableHeader } from "./table_header.js";
import { branchOf, kindOf, type Row, RowElement } from "./table_row.js";

const rowHeight = 22;
/** Pages start at multiples of this, so that most scrolling needs no request. */
const pageStep = 100;

export interface Page {
  offset: number;
  rows: Row[];
  /** Of all pages. */
  rowCount: number;
}

export interface TableOptions {
  label: string;
  /** What a row is, and the title of the first column. */
  noun: string;
  role: "grid" | "treegrid";
  columns: ColumnSet;
  /** `range` may have changed. */
  onScroll?: () => void;
  onToggle?: (row: Row) => void;
  onSort?: (column: SortColumn) => void;
}

/** A table of any length that holds one page, and has elements only for the rows in view. */
export class VirtualTable {
  readonly header: TableHeader;
  readonly element: HTMLElement;
  private readonly body = element("div", { class: "table-body", role: "rowgroup" });
  private readonly columnChoice: ColumnChoice;
  private columns: Column[] = [];
  private slots: RowElement[] = [];
  private readonly idPrefix = uniqueId();
  private page: Page = { offset: 0, rows: [], rowCount: 0 };
  private certainty: Certainty = "exact";
  /** The row in the first slot. */
  private firstShown = 0;
  /** Kept while the row is scrolled off the page. */
  private selection: { id: string; index: number; row: Row } | undefined;
  /** A keyboard move to a row that is not here yet. */
  private awaitedMove: (() => void) | undefined;

  constructor(
    private readonly context: ViewContext,
    private readonly options: TableOptions,
  ) {
    this.columnChoice = new ColumnChoice(context.choices, options.label, options.columns);
    const menuContent = () => this.columnChoice.checkboxes(this.element.offsetWidth, () => this.render());
    this.header = new TableHeader(options.noun, menuContent, options.onSort);
    const attributes = { class: "table", role: options.role, tabindex: "0", "aria-label": options.label };
    this.element = element("div", attributes, this.header.element, this.body);
    this.element.style.setProperty("--row-height", `${rowHeight}px`);
    const onViewportChange = () => {
      this.render();
      options.onScroll?.();
    };
    this.element.addEventListener("scroll", onViewportChange);
    new ResizeObserver(onViewportChange).observe(this.element);
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.body.addEventListener("click", (event) => this.onClick(event));
  }

  get isOnScreen(): boolean {
    return !this.element.closest("[inert], [hidden]");
  }

  get hasSelection(): boolean {
    return this.selection !== undefined;
  }

  get selectedId(): string[] | undefined {
    return this.selection?.row.id;
  }

  /** Whether the rows are known to be without a field. */
  lacks(field: string): boolean {
    return this.columnChoice.lacks(field);
  }

  /** The page to ask for: what is in view, with a margin on both sides. */
  get range(): { offset: number; limit: number } {
    const step = Math.floor(this.element.scrollTop / rowHeight / pageStep);
    const limit = (Math.ceil(this.rowsInView / pageStep) + 2) * pageStep;
    return { offset: Math.max(0, step - 1) * pageStep, limit };
  }

  show(page: Page, { run, query }: ViewInput): void {
    this.page = page;
    this.certainty = certaintyOf(run);
    const metric = metricOf(run, query);
    if (metric) this.columnChoice.learn(page.rows, { run, query }, metric);
    setAttribute(this.element, "aria-rowcount", page.rowCount + 1);
    const emptiness = query.filter === undefined ? "None." : "Nothing matches the filter.";
    setAttribute(this.body, "data-empty", page.rowCount === 0 ? emptiness : undefined);
    this.body.style.height = `${page.rowCount * rowHeight}px`;
    const deepest = Math.max(1, ...page.rows.map((row) => branchOf(row)?.depth ?? 0));
    this.body.style.setProperty("--deepest", String(deepest));
    const largestCount = Math.max(0, ...run.totals.map(({ unit, total }) => (unit === "count" ? total : 0)));
    const longestCount = formatMeasured(largestCount, "count", this.certainty).length;
    this.element.style.setProperty("--longest-count", String(longestCount));

    const { selection, awaitedMove } = this;
    const found = selection ? page.rows.findIndex((row) => JSON.stringify(row.id) === selection.id) : -1;
    if (found >= 0) this.select(page.offset + found);
    else if (selection && page.rows.length === page.rowCount) this.clearSelection();
    this.awaitedMove = undefined;
    awaitedMove?.();
    this.render();
  }

  clearSelection(): void {
    this.selection = this.awaitedMove = undefined;
    this.announceSelection();
    this.render();
  }

  announceSelection(): void {
    this.context.onSelect(this.selection?.row.subject);
  }

  /** Selects a row of the page, and leaves the scroll position alone. */
  select(index: number): void {
    const row = this.rowAt(index);
    if (!row) return;
    this.selection = { id: JSON.stringify(row.id), index, row };
    this.announceSelection();
    this.render();
  }

  scrollToTop(): void {
    this.element.scrollTop = 0;
  }

  /** Brings a row near the top if it would otherwise leave little room for those that follow it. */
  startAt(index: number): void {
    this.element.scrollTop = index < this.rowsInView / 3 ? 0 : (index - 2) * rowHeight;
  }

  focus(): void {
    this.element.focus();
  }

  private get rowsInView(): number {
    return Math.max(1, Math.floor((this.element.clientHeight - this.header.element.offsetHeight) / rowHeight));
  }

  private rowAt(index: number): Row | undefined {
    return this.page.rows[index - this.page.offset];
  }

  private isSelected(index: number): boolean {
    return index === this.selection?.index && JSON.stringify(this.rowAt(index)?.id) === this.selection.id;
  }

  private showColumns(): void {
    const columns = this.columnChoice.shownAt(this.element.offsetWidth);
    if (JSON.stringify(columns) === JSON.stringify(this.columns)) return;
    this.columns = columns;
    this.header.showColumns(columns);
    this.element.style.setProperty("--columns", String(columns.length));
    this.slots = [];
    this.body.replaceChildren();
  }

  private render(): void {
    this.showColumns();
    const hasMarks = this.page.rows.some((row) => kindOf(row));
    const overscan = 4;
    this.firstShown = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - overscan);
    while (this.slots.length < Math.min(this.rowsInView + 2 * overscan, this.page.rowCount)) {
      const slot = new RowElement(this.columns);
      this.slots.push(slot);
      this.body.append(slot.element);
    }
    let activeId: string | undefined;
    this.slots.forEach((slot, position) => {
      const index = this.firstShown + position;
      const row = this.rowAt(index);
      const node = slot.element;
      node.hidden = !row;
      node.id = `${this.idPrefix}-${index}`;
      setAttribute(node, "aria-selected", this.isSelected(index));
      if (!row) return;
      slot.show(row, this.certainty, hasMarks);
      node.style.top = `${index * rowHeight}px`;
      setAttribute(node, "aria-rowindex", index + 2);
      if (this.isSelected(index)) activeId = node.id;
    });
    setAttribute(this.element, "aria-activedescendant", activeId);
  }

  /** Selects any row, and scrolls to it. */
  moveTo(wanted: number): void {
    if (this.page.rowCount === 0) return;
    const index = Math.max(0, Math.min(wanted, this.page.rowCount - 1));
    const top = index * rowHeight;
    const bodyHeight = this.element.clientHeight - this.header.element.offsetHeight;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, top + rowHeight - bodyHeight), top);
    this.awaitedMove = this.rowAt(index) ? undefined : () => this.moveTo(index);
    this.select(index);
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

  private onClick({ target, detail }: MouseEvent): void {
    if (!(target instanceof Element)) return;
    const position = this.slots.findIndex((slot) => slot.element.contains(target));
    const row = position < 0 ? undefined : this.rowAt(this.firstShown + position);
    if (!row) return;
    this.select(this.firstShown + position);
    if (target.closest(".twisty")) this.options.onToggle?.(row);
    else if (target.closest(".source-link") || detail === 2) this.open(row, "reveal");
  }

  private onKey(event: KeyboardEvent): void {
    if (event.target !== this.element) return;
    const index = this.selection?.index;
    const from = (step: number) => (index === undefined ? Math.ceil(this.element.scrollTop / rowHeight) : index + step);
    const row = index !== undefined && this.isSelected(index) ? this.rowAt(index) : undefined;
    handleKey(event, {
      ArrowDown: () => this.moveTo(from(1)),
      ArrowUp: () => this.moveTo(from(-1)),
      PageDown: () => this.moveTo(from(this.rowsInView)),
      PageUp: () => this.moveTo(from(-this.rowsInView)),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      ArrowRight: () => this.stepIn(row, from(0)),
      ArrowLeft: () => this.stepOut(row, from(0)),
      Enter: () => this.open(row, "focus"),
      " ": () => this.open(row, "reveal"),
    });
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
