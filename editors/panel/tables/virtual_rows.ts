import { handleKey } from "../controls.js";
import { element, setAttribute, uniqueId } from "../dom.js";

const rowHeight = 22;
/** Pages start at multiples of this, so that most scrolling needs no request. */
const pageStep = 100;

export interface Page<Row> {
  offset: number;
  rows: Row[];
  /** Of all pages. */
  rowCount: number;
}

export interface RowsOptions {
  label: string;
  role: "grid" | "treegrid";
  /** `range` may have changed. */
  onScroll?: () => void;
}

/**
 * The scrolling, selection and keys of a table of any length. It holds one page, and has elements only for the rows in
 * view. A subclass puts its header first in `element`, and fills the slots.
 */
export abstract class VirtualRows<Row extends { id: string[] }, Slot extends { element: HTMLElement }> {
  abstract readonly header: { element: HTMLElement };
  readonly element: HTMLElement;
  protected readonly body = element("div", { class: "table-body", role: "rowgroup" });
  protected page: Page<Row> = { offset: 0, rows: [], rowCount: 0 };
  /** Kept while the row is scrolled off the page. */
  protected selection: { id: string; index: number; row: Row } | undefined;
  /** A move to a row that is not here yet. */
  protected awaitedMove: (() => void) | undefined;
  private slots: Slot[] = [];
  private readonly idPrefix = uniqueId();
  /** The row in the first slot. */
  private firstShown = 0;

  constructor({ label, role, onScroll }: RowsOptions) {
    this.element = element("div", { class: "table", role, tabindex: "0", "aria-label": label }, this.body);
    this.element.style.setProperty("--row-height", `${rowHeight}px`);
    const onViewportChange = () => {
      this.render();
      onScroll?.();
    };
    this.element.addEventListener("scroll", onViewportChange);
    new ResizeObserver(onViewportChange).observe(this.element);
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.body.addEventListener("click", (event) => this.onClick(event));
  }

  abstract announceSelection(): void;
  protected abstract createSlot(): Slot;
  protected abstract fillSlot(slot: Slot, row: Row): void;
  /** The row has been selected already. */
  protected onRowClick?(row: Row, target: Element, clicks: number): void;
  /** Those besides the keys that move. `row` is the selected one, if it is on the page. */
  protected keysFor?(row: Row | undefined, index: number): Record<string, () => void>;

  get isOnScreen(): boolean {
    return !this.element.closest("[inert], [hidden]");
  }

  get hasSelection(): boolean {
    return this.selection !== undefined;
  }

  get selectedId(): string[] | undefined {
    return this.selection?.row.id;
  }

  /** The page to ask for: what is in view, with a margin on both sides. */
  get range(): { offset: number; limit: number } {
    const step = Math.floor(this.element.scrollTop / rowHeight / pageStep);
    const limit = (Math.ceil(this.rowsInView / pageStep) + 2) * pageStep;
    return { offset: Math.max(0, step - 1) * pageStep, limit };
  }

  clearSelection(): void {
    this.selection = this.awaitedMove = undefined;
    this.announceSelection();
    this.render();
  }

  /** Selects a row of the page, and leaves the scroll position alone. */
  select(index: number): void {
    const row = this.rowAt(index);
    if (!row) return;
    this.selection = { id: JSON.stringify(row.id), index, row };
    this.announceSelection();
    this.render();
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

  /** `emptiness` is said in place of no rows. */
  protected showPage(page: Page<Row>, emptiness: string): void {
    this.page = page;
    setAttribute(this.element, "aria-rowcount", page.rowCount + 1);
    setAttribute(this.body, "data-empty", page.rowCount === 0 ? emptiness : undefined);
    this.body.style.height = `${page.rowCount * rowHeight}px`;
    const { selection, awaitedMove } = this;
    const found = selection ? page.rows.findIndex((row) => JSON.stringify(row.id) === selection.id) : -1;
    if (found >= 0) this.select(page.offset + found);
    else if (selection && page.rows.length === page.rowCount) this.clearSelection();
    this.awaitedMove = undefined;
    awaitedMove?.();
    this.render();
  }

  protected rowAt(index: number): Row | undefined {
    return this.page.rows[index - this.page.offset];
  }

  /** For when the columns have changed. */
  protected dropSlots(): void {
    this.slots = [];
    this.body.replaceChildren();
  }

  protected render(): void {
    const overscan = 4;
    this.firstShown = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - overscan);
    while (this.slots.length < Math.min(this.rowsInView + 2 * overscan, this.page.rowCount)) {
      const slot = this.createSlot();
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
      this.fillSlot(slot, row);
      node.style.top = `${index * rowHeight}px`;
      setAttribute(node, "aria-rowindex", index + 2);
      if (this.isSelected(index)) activeId = node.id;
    });
    setAttribute(this.element, "aria-activedescendant", activeId);
  }

  private get rowsInView(): number {
    return Math.max(1, Math.floor((this.element.clientHeight - this.header.element.offsetHeight) / rowHeight));
  }

  private isSelected(index: number): boolean {
    return index === this.selection?.index && JSON.stringify(this.rowAt(index)?.id) === this.selection.id;
  }

  private onClick({ target, detail }: MouseEvent): void {
    if (!(target instanceof Element)) return;
    const position = this.slots.findIndex((slot) => slot.element.contains(target));
    const row = position < 0 ? undefined : this.rowAt(this.firstShown + position);
    if (!row) return;
    this.select(this.firstShown + position);
    this.onRowClick?.(row, target, detail);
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
      ...this.keysFor?.(row, from(0)),
    });
  }
}
