import type {
  FunctionInfo,
  MethodList,
  MethodRow,
  MethodsParams,
  SortColumn,
} from "../../../protocol/generated/messages.js";
import { element, setText } from "../dom.js";
import { SelectionBar } from "../selection_bar.js";
import { splitPanes } from "../split.js";
import { Tabs } from "../tabs.js";
import { printable } from "../text.js";
import { isSameSubject, type View, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { methodColumns } from "./columns.js";
import type { Order } from "./table_header.js";
import type { Row } from "./table_row.js";
import { TreeTable } from "./tree_table.js";
import { VirtualTable } from "./virtual_table.js";

/** One row per function, above the selected one's back traces and merged callees. */
export class MethodListView implements View {
  readonly title = "Method List";
  readonly searchLabel = "Filter functions";
  readonly element: HTMLElement;
  private readonly table: VirtualTable;
  private readonly details: Tabs<TreeTable>;
  private readonly detailsPane: HTMLElement;
  private readonly subject = element("span", { class: "details-subject" });
  private readonly selectionBar: SelectionBar;
  private readonly loader: ViewLoader<"heaplight/methods">;
  private input: ViewInput | undefined;
  private order: Order = { sort: "self_objects", ascending: false };
  private method: FunctionInfo | undefined;
  /** The row chosen in the details, which the selection bar prefers to the method. */
  private detailFrame: FunctionInfo | undefined;

  constructor(context: ViewContext) {
    this.loader = new ViewLoader(context.host, (list, params) => this.onList(list, params), context.onError);
    this.selectionBar = new SelectionBar(context.host, "Select a function to see its callers and callees.");
    this.table = new VirtualTable(context.host, {
      label: this.title,
      role: "grid",
      columns: methodColumns,
      onScroll: () => this.load(),
      onSelect: (row) => this.selectMethod(row?.frame),
      onSort: (column) => this.sortBy(column),
    });
    this.table.header.showOrder(this.order);
    this.table.element.addEventListener("focus", () => this.selectDetail(undefined));

    const selectDetail = (frame: FunctionInfo | undefined) => this.selectDetail(frame);
    const callers = new TreeTable(context, "Back Traces", "heaplight/callers", selectDetail);
    const callees = new TreeTable(context, "Merged Callees", "heaplight/callees", selectDetail);
    this.details = new Tabs("Details", [callers, callees], () => {
      this.selectDetail(undefined);
      this.showDetails();
    });
    const bar = element("div", { class: "details-bar" }, this.details.strip, this.subject);
    this.detailsPane = element("div", { class: "details", inert: "" }, bar, this.details.pages);
    const split = splitPanes(this.table.element, this.detailsPane);
    this.element = element("div", { class: "view" }, split, this.selectionBar.element);
  }

  show(input: ViewInput): void {
    const isNewList = !isSameSubject(this.input, input) || input.query.filter !== this.input?.query.filter;
    this.input = input;
    if (isNewList) {
      this.table.clearSelection();
      this.table.scrollToTop();
    }
    this.load();
    this.showDetails();
  }

  enter(): void {
    this.table.focus();
  }

  private sortBy(sort: SortColumn): void {
    this.order = { sort, ascending: sort === this.order.sort ? !this.order.ascending : sort === "name" };
    this.table.header.showOrder(this.order);
    this.table.scrollToTop();
    this.load();
  }

  private load(): void {
    if (!this.input || this.element.closest("[inert]")) return;
    const { run, query } = this.input;
    this.loader.load("heaplight/methods", { run: run.run, query, ...this.table.range, ...this.order }, run.revision);
  }

  private onList(list: MethodList, { offset = 0 }: MethodsParams): void {
    if (!this.input) return;
    const rows = distinctRows(list.rows);
    this.table.show({ offset, rows, rowCount: list.row_count }, this.input);
    const isWholeList = rows.length === list.row_count;
    if (isWholeList && !list.rows.some((row) => row.key === this.method?.key)) this.table.clearSelection();
    if (!this.method) this.table.select(offset);
  }

  private selectMethod(method: FunctionInfo | undefined): void {
    this.method = method;
    this.selectDetail(method && this.detailFrame);
    this.showDetails();
  }

  private selectDetail(frame: FunctionInfo | undefined): void {
    this.detailFrame = frame;
    this.selectionBar.show(frame ?? this.method);
  }

  private showDetails(): void {
    this.detailsPane.inert = !this.method;
    if (!this.input || !this.method) return;
    setText(this.subject, `of ${printable(this.method.label)}`);
    const { run, query } = this.input;
    this.details.current.show({ run, query: { metric: query.metric } }, this.method.key);
  }
}

/** A template's instances have one short label, and a list has no callers to tell them apart by. */
function distinctRows(methods: MethodRow[]): Row[] {
  const uses = new Map<string, number>();
  for (const { label } of methods) uses.set(label, (uses.get(label) ?? 0) + 1);
  return methods.map((frame) => ({
    id: [frame.key],
    frame,
    label: uses.get(frame.label) === 1 ? frame.label : frame.name,
  }));
}
