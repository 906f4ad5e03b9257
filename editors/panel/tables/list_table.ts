import type { LineRow, MethodRow, MethodsParams, SortColumn, TypeRow } from "../../../protocol/generated/messages.js";
import type { Calls } from "../host.js";
import { isSameTest, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { type ColumnSet, needsBaseline } from "./columns.js";
import { nextOrder, type Order } from "./table_header.js";
import type { Row } from "./table_row.js";
import { VirtualTable } from "./virtual_table.js";

type ListMethod = "heaplight/methods" | "heaplight/lines" | "heaplight/types";

export interface ListOptions<Method extends ListMethod> {
  title: string;
  /** What a row is: `Function`. */
  noun: string;
  method: Method;
  columns: ColumnSet;
  sort: SortColumn;
  rowsOf: (items: Calls[Method]["result"]["rows"]) => Row[];
  /** Keeps a row selected, for the sake of the details. */
  selectsFirst: boolean;
}

/** One of the daemon's flat lists: functions, lines or types. */
export class ListTable<Method extends ListMethod> {
  readonly title: string;
  readonly method: Method;
  readonly element: HTMLElement;
  private readonly table: VirtualTable;
  private readonly loader: ViewLoader<Method>;
  private input: ViewInput | undefined;
  private order: Order;

  constructor(
    private readonly context: ViewContext,
    private readonly options: ListOptions<Method>,
  ) {
    this.title = options.title;
    this.method = options.method;
    const sorts = context.abilities.sets("sort");
    this.order = { sort: sorts ? options.sort : "self", ascending: false };
    this.loader = new ViewLoader(context.host, (list, params) => this.onList(list, params), context.onError);
    this.table = new VirtualTable(context, {
      label: options.title,
      noun: options.noun,
      role: "grid",
      columns: options.columns,
      onScroll: () => this.load(),
      onSort: sorts ? (column) => this.sortBy(nextOrder(this.order, column)) : undefined,
    });
    this.table.header.showOrder(this.order);
    this.element = this.table.element;
  }

  show(input: ViewInput): void {
    const before = this.input;
    this.input = input;
    const { filter, within, baseline } = input.query;
    if (!isSameTest(before, input) || filter !== before?.query.filter) this.table.clearSelection();
    if (!this.table.hasSelection && this.options.selectsFirst) this.table.scrollToTop();
    if (within !== before?.query.within) this.table.scrollToTop();
    if (needsBaseline(this.order.sort) && !baseline) this.sortBy({ sort: this.options.sort, ascending: false });
    else this.load();
  }

  enter(): void {
    this.table.focus();
  }

  announceSelection(): void {
    this.table.announceSelection();
  }

  /** Selects the first row that matches, on whichever page it is. Resolves to whether there is one. */
  async reveal(matches: (item: Row["item"]) => boolean): Promise<boolean> {
    if (!this.input) return false;
    const { rows } = await this.context.host.request(this.method, this.questionOf(this.input));
    const index = rows.findIndex(matches);
    if (index < 0) return false;
    // The page on screen may answer an earlier question, and have another row there.
    this.table.show({ offset: 0, rows: this.options.rowsOf(rows), rowCount: rows.length }, this.input);
    this.table.moveTo(index);
    this.table.focus();
    return true;
  }

  private questionOf({ run, query }: ViewInput): MethodsParams {
    return { run: run.run, query, ...(this.context.abilities.sets("sort") && this.order) };
  }

  private sortBy(order: Order): void {
    this.order = order;
    this.table.header.showOrder(order);
    this.table.scrollToTop();
    this.load();
  }

  private load(): void {
    if (!this.input || !this.table.isOnScreen) return;
    const params: MethodsParams = { ...this.questionOf(this.input), ...this.table.range };
    this.loader.load(this.method, params, this.input.run.revision);
  }

  private onList(list: Calls[Method]["result"], { offset = 0 }: MethodsParams): void {
    if (!this.input) return;
    this.table.show({ offset, rows: this.options.rowsOf(list.rows), rowCount: list.row_count }, this.input);
    // A profile of time has no objects to sort by.
    if (this.order.sort !== "self" && this.table.lacks(this.order.sort))
      this.sortBy({ sort: "self", ascending: false });
    else if (!this.table.hasSelection && this.options.selectsFirst) this.table.select(offset);
  }
}

/** A template's instances have one short label, and a list has no callers to tell them apart by. */
function distinctLabels(items: { label: string; name: string }[]): string[] {
  const uses = new Map<string, number>();
  for (const { label } of items) uses.set(label, (uses.get(label) ?? 0) + 1);
  return items.map(({ label, name }) => (uses.get(label) === 1 ? label : name));
}

export function methodRows(methods: MethodRow[]): Row[] {
  const labels = distinctLabels(methods);
  return methods.map((item, index) => ({ id: [item.key], item, subject: { frame: item }, label: labels[index] }));
}

export function typeRows(types: TypeRow[]): Row[] {
  const labels = distinctLabels(types);
  return types.map((item, index) => ({ id: [item.key], item, subject: { type: item }, label: labels[index] }));
}

export function lineRows(lines: LineRow[]): Row[] {
  return lines.map((item) => ({
    id: [item.key, item.source?.file ?? "", String(item.source?.line)],
    item,
    subject: { frame: item, line: item.source },
    ...(item.code && { label: item.code.trim(), isCode: true, aside: item.label }),
  }));
}
