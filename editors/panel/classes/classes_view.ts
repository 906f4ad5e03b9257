import type {
  ClassesParams,
  ClassRow,
  ClassTable as ClassPage,
  RunInfo,
} from "../../../protocol/generated/messages.js";
import { formatChange } from "../change.js";
import { actionButton } from "../controls.js";
import { element, setText } from "../dom.js";
import { type Certainty, certaintyOf, formatCount, formatMeasured, formatTime } from "../figures.js";
import { type Absence, Placeholder } from "../placeholder.js";
import { isActive } from "../run/status.js";
import { splitPanes } from "../split.js";
import type { Order } from "../tables/table_header.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { type ClassSort, ClassTable, isChange } from "./class_table.js";
import { InstancePane } from "./instance_pane.js";
import { SnapshotChoice } from "./snapshot_choice.js";

const method = "heaplight/classes";
const usualOrder: Order<ClassSort> = { sort: "bytes", ascending: false };

/** The objects of each class at a snapshot, and from there the instances in the running program. */
export class ClassesView implements View {
  readonly title = "Classes";
  readonly searchLabel = "Filter classes";
  readonly queryParts = ["filter", "thread"] as const;
  readonly selectionAction: HTMLElement;
  readonly element: HTMLElement;
  onAllocations: (type: ClassRow) => void = () => undefined;
  /** Shows why, if a request to the running program fails. */
  onAction: (reply: Promise<unknown>) => void = () => undefined;
  private readonly choice = new SnapshotChoice(() => this.onChoice());
  private readonly totals = element("span", { class: "class-totals", role: "status" });
  private readonly remark = element("span", { class: "strip-remark" });
  private readonly placeholder = new Placeholder();
  private readonly instancesButton: HTMLElement;
  private readonly allocationsButton: HTMLElement;
  private readonly content: HTMLElement;
  private readonly table: ClassTable;
  private readonly instances: InstancePane;
  private readonly loader: ViewLoader<typeof method>;
  /** What the user has chosen in this run, by key. */
  private readonly tracing = new Map<string, boolean>();
  private input: ViewInput | undefined;
  private order = usualOrder;
  private snapshotCount: number | undefined;

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (page, params) => this.onPage(page, params), context.onError);
    this.table = new ClassTable({
      onScroll: () => this.load(),
      onSort: (field) => this.sortBy(field),
      onSelect: () => this.showActions(),
      onOpen: (row) => (this.knowsInstances ? this.instances.open(row) : this.showAllocations(row)),
      onTrace: (row) => this.onAction(this.toggleTracing(row)),
      onAllocations: (row) => this.showAllocations(row),
      isTraced: (row) => this.isTraced(row),
    });
    this.instances = new InstancePane(context, () => this.table.focus());
    const withSelected = (act: (row: ClassRow) => void) => () => this.table.selected && act(this.table.selected);
    const open = withSelected((row) => this.instances.open(row));
    const narrow = withSelected((row) => this.showAllocations(row));
    this.instancesButton = actionButton("details", "Instances", open, "List the live objects of this class (Enter)");
    this.allocationsButton = actionButton("flame", "Allocations", narrow, "Show where this class was allocated (A)");
    this.selectionAction = element("span", { class: "selection-own" }, this.instancesButton, this.allocationsButton);
    const strip = element("div", { class: "view-strip class-strip" }, this.choice.element, this.totals, this.remark);
    this.content = splitPanes(element("div", { class: "view" }, strip, this.table.element), this.instances.element);
    this.element = element("div", { class: "view" }, this.content, this.placeholder.element);
  }

  get hint(): string {
    return `Double-click a class to see ${this.knowsInstances ? "its instances" : "where it was allocated"}.`;
  }

  isOffered(run: RunInfo): boolean {
    return (run.knows?.snapshots ?? false) && this.context.abilities.answers(method);
  }

  show(input: ViewInput): void {
    const before = this.input;
    this.input = input;
    if (input.run.run !== before?.run.run) this.startAfresh();
    else if (input.query.filter !== before.query.filter) this.table.scrollToTop();
    this.instances.follow(input.run, input.query.thread);
    this.showActions();
    this.table.showTracing(this.canTrace);
    this.load();
  }

  enter(): void {
    this.table.focus();
  }

  private get knowsInstances(): boolean {
    return (this.input?.run.knows?.instances ?? false) && this.context.abilities.answers("heaplight/instances");
  }

  private get canTrace(): boolean {
    return this.knowsInstances && this.input?.run.state === "running";
  }

  private isTraced(row: ClassRow): boolean {
    return this.tracing.get(row.key) ?? row.is_traced;
  }

  /** A class that is no longer traced keeps what was recorded. */
  private hasAllocations(row: ClassRow): boolean {
    return (row.is_traced || this.tracing.has(row.key)) && (this.input?.run.knows?.types ?? false);
  }

  private startAfresh(): void {
    this.choice.reset();
    this.tracing.clear();
    this.snapshotCount = undefined;
    this.table.clearSelection();
    this.table.scrollToTop();
    if (isChange(this.order.sort)) this.order = usualOrder;
    this.showAbsence({ icon: "busy", heading: "Loading" });
  }

  private async toggleTracing(row: ClassRow): Promise<void> {
    if (!this.input || !this.canTrace) return;
    const { run } = this.input.run;
    const is_traced = !this.isTraced(row);
    await this.context.host.request("heaplight/trace", { run, type: row.key, is_traced });
    if (run !== this.input.run.run) return;
    this.tracing.set(row.key, is_traced);
    this.table.showTracing(this.canTrace);
    this.showActions();
  }

  private showAllocations(row: ClassRow): void {
    if (this.hasAllocations(row)) this.onAllocations(row);
  }

  private showActions(): void {
    const row = this.table.selected;
    this.instancesButton.hidden = !row || !this.knowsInstances;
    this.allocationsButton.hidden = !row || !this.hasAllocations(row);
  }

  /** Whoever compares wants to see what changed. */
  private onChoice(): void {
    const isCompared = this.choice.params.against !== undefined;
    if (!isCompared && isChange(this.order.sort)) this.order = usualOrder;
    else if (isCompared && this.order === usualOrder) this.order = { sort: "bytes_change", ascending: false };
    this.load();
  }

  private sortBy(sort: ClassSort): void {
    this.order = { sort, ascending: sort === this.order.sort ? !this.order.ascending : sort === "name" };
    this.table.scrollToTop();
    this.load();
  }

  private load(): void {
    if (!this.input || this.element.closest("[inert]")) return;
    const { run, query } = this.input;
    const question = { run: run.run, query: { filter: query.filter, thread: query.thread }, ...this.choice.params };
    this.loader.load(method, { ...question, ...this.table.range, ...this.order }, run.revision);
  }

  private onPage(page: ClassPage, { offset = 0, run: id, query }: ClassesParams): void {
    const run = this.input?.run;
    if (run?.run !== id) return;
    this.showAbsence(page.snapshot === undefined ? this.absenceIn(run) : undefined);
    this.choice.show(page.snapshots);
    this.table.show(page, offset, this.order, certaintyOf(run));
    setText(this.totals, (this.totals.title = totalsOf(page, certaintyOf(run))));
    setText(this.remark, (this.remark.title = remarkOn(page, run, query?.thread)));
    if (page.snapshots.length !== this.snapshotCount) this.instances.afterSnapshot();
    this.snapshotCount = page.snapshots.length;
  }

  private showAbsence(absence: Absence | undefined): void {
    const hadKeyboard = this.placeholder.element.contains(document.activeElement);
    this.placeholder.show(absence);
    this.content.inert = absence !== undefined;
    if (hadKeyboard && !absence) this.table.focus();
  }

  private absenceIn(run: RunInfo): Absence {
    if (!isActive(run)) return { icon: "info", heading: "No snapshots", advice: "This run ended without one." };
    const { host, abilities } = this.context;
    const control = "snapshot";
    const canTake = abilities.answers("heaplight/control") && run.actions?.some((each) => each.control === control);
    const act = () => this.onAction(host.request("heaplight/control", { run: run.run, control }));
    const advice = "A snapshot counts the objects of each class.";
    const offer = canTake ? { label: "Take a Snapshot", act } : undefined;
    return { icon: "info", heading: "No snapshot yet", advice, offer };
  }
}

function totalsOf({ row_count, count, bytes, count_change, bytes_change }: ClassPage, certainty: Certainty): string {
  const changeOf = (change: number | undefined, unit: string) =>
    change === undefined ? "" : ` (${formatChange(change, unit, certainty)})`;
  const objects = count === 1 ? "object" : "objects";
  return [
    `${formatCount(row_count)} ${row_count === 1 ? "class" : "classes"}`,
    `${formatMeasured(count, "count", certainty)} ${objects}${changeOf(count_change, "count")}`,
    `${formatMeasured(bytes, "bytes", certainty)}${changeOf(bytes_change, "bytes")}`,
  ].join(" · ");
}

function remarkOn(
  { snapshots, snapshot, reset_ms, row_count }: ClassPage,
  run: RunInfo,
  thread: number | undefined,
): string {
  if (thread !== undefined && row_count === 0 && run.knows?.instances)
    return "Isolates that share a heap count under the first.";
  const mayHoldGarbage = run.knows?.collections && !snapshots.find(({ number }) => number === snapshot)?.is_collected;
  const since = reset_ms === undefined ? "the start" : formatTime(reset_ms);
  return `${mayHoldGarbage ? "May hold garbage. " : ""}Accumulated since ${since}.`;
}
