import type {
  CollectionList,
  CollectionRow,
  CollectionsParams,
  RunInfo,
  TimelineCollection,
} from "../../../protocol/generated/messages.js";
import { element, setOptions, setText } from "../dom.js";
import { type Certainty, certaintyOf, formatCount, formatTime } from "../figures.js";
import { isActive } from "../run/status.js";
import type { Order } from "../tables/table_header.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { CollectionTable } from "./collection_table.js";
import type { SortField } from "./columns.js";
import { TypePies } from "./type_pies.js";

const method = "heaplight/collections";
const unitChoice = "collections.unit";
const units = [
  { value: "count", text: "Types by objects" },
  { value: "bytes", text: "Types by bytes" },
];

/** The garbage collections of the time range, under their totals and over the types of the selected one. */
export class CollectionsView implements View {
  readonly title = "Collections";
  readonly searchLabel = undefined;
  readonly hint = "Select a row to see its bar on the timeline, or click a bar to go to its row.";
  readonly element: HTMLElement;
  onSelect: (selected: CollectionRow | undefined) => void = () => undefined;
  onType: (name: string) => void = () => undefined;
  private readonly totals = element("span", { class: "collection-totals" });
  private readonly remark = element("span", { class: "strip-remark" });
  private readonly unit = element("select", { class: "pie-unit", "aria-label": "Unit of the pie charts", hidden: "" });
  private readonly pies = new TypePies((name) => this.onType(name));
  private readonly table: CollectionTable;
  private readonly loader: ViewLoader<typeof method>;
  private input: ViewInput | undefined;
  private order: Order<SortField> = { sort: "number", ascending: true };
  private selected: number | undefined;
  /** Counts the calls of `reveal`, so that the last one wins. */
  private reveals = 0;

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (list, params) => this.onList(list, params), context.onError);
    this.table = new CollectionTable({
      onScroll: () => this.load(),
      onSort: (field) => this.sortBy(field),
      onSelect: (selected) => this.select(selected),
    });
    setOptions(this.unit, units, context.choices.text(unitChoice) === "bytes" ? "bytes" : "count");
    this.unit.addEventListener("change", () => {
      context.choices.set(unitChoice, this.unit.value);
      this.load();
    });
    const strip = element("div", { class: "view-strip" }, this.totals, this.remark, this.unit);
    const body = element("div", { class: "view collection-panes" }, this.table.element, this.pies.element);
    this.element = element("div", { class: "view" }, strip, body);
  }

  isOffered(run: RunInfo): boolean {
    return (run.knows?.collections ?? false) && this.context.abilities.answers(method);
  }

  show(input: ViewInput): void {
    const before = this.input;
    this.input = input;
    if (input.run.run !== before?.run.run) {
      // While a run goes on, its newest collections arrive at the top.
      this.order = { sort: "number", ascending: !isActive(input.run) };
      this.table.reset();
      this.pies.show(undefined, "exact");
    } else if (input.query.from_ms !== before.query.from_ms || input.query.to_ms !== before.query.to_ms) {
      this.table.scrollToTop();
    }
    this.load();
  }

  enter(): void {
    this.table.focus();
  }

  /** Selects the first collection of a bar. One that is not on the page is looked for in the order of time. */
  async reveal(bar: TimelineCollection): Promise<void> {
    const reveal = ++this.reveals;
    const isBar = (row: CollectionRow) => row.number === bar.number && row.time_ms === bar.start_ms;
    if (this.table.moveToMatch(isBar) || !this.input) return;
    const { run } = this.input;
    const order = { sort: "number", ascending: true } as const;
    const params = { ...this.questionOf(this.input), ...order };
    const ask = (offset: number, limit: number) => this.context.host.request(method, { ...params, offset, limit });
    let [low, high] = [0, Infinity];
    while (low < high) {
      const middle = high === Infinity ? 0 : Math.floor((low + high) / 2);
      const { rows, row_count } = await ask(middle, 1);
      const isEarlier = rows.some((row) => (row.time_ms - bar.start_ms || row.number - bar.number) < 0);
      [low, high] = isEarlier ? [middle + 1, Math.min(high, row_count)] : [low, middle];
    }
    const page = await ask(low, 1);
    if (reveal !== this.reveals || run.run !== this.input.run.run) return;
    this.order = order;
    this.loader.reset();
    this.table.show(page, low, order);
    this.table.moveTo(low);
    this.load();
  }

  private questionOf({ run, query: { from_ms, to_ms } }: ViewInput): CollectionsParams {
    const metric = run.totals.find(({ unit }) => unit === this.unit.value)?.name;
    return { run: run.run, query: { from_ms, to_ms, metric } };
  }

  private select(row: CollectionRow | undefined): void {
    this.onSelect(row);
    // A row without survivors has no types to ask for.
    const selected = row?.survived_objects === undefined ? undefined : row.number;
    if (selected === this.selected) return;
    this.selected = selected;
    this.load();
  }

  private sortBy(sort: SortField): void {
    const startsAscending = sort === "number" || sort === "time_ms";
    this.order = { sort, ascending: sort === this.order.sort ? !this.order.ascending : startsAscending };
    this.table.scrollToTop();
    this.load();
  }

  private load(): void {
    if (!this.input || !this.table.isOnScreen) return;
    const params = { ...this.questionOf(this.input), ...this.table.range, ...this.order, selected: this.selected };
    this.loader.load(method, params, this.input.run.revision);
  }

  private onList(list: CollectionList, { offset = 0 }: CollectionsParams): void {
    this.table.show(list, offset, this.order);
    setText(this.totals, totalsOf(list));
    const certainty = this.input ? certaintyOf(this.input.run) : "exact";
    this.pies.show(list.types, certainty);
    this.unit.hidden = !list.types;
    setText(this.remark, remarkOn(list, certainty));
    this.remark.title = this.remark.textContent;
  }
}

function remarkOn({ size_step, types }: CollectionList, certainty: Certainty): string {
  if (size_step) return `Sizes are rounded down to multiples of ${formatCount(size_step)} bytes.`;
  return types && certainty === "estimate" ? "What was collected and what survived are estimates." : "";
}

function totalsOf({ row_count, forced_count, pause_ms, longest_pause_ms, cpu_ms }: CollectionList): string {
  const parts = [
    `${formatCount(row_count)} ${row_count === 1 ? "collection" : "collections"}`,
    forced_count && `${formatCount(forced_count)} forced`,
    pause_ms && `${formatTime(pause_ms)} paused`,
    longest_pause_ms && `longest pause ${formatTime(longest_pause_ms)}`,
    cpu_ms && `${formatTime(cpu_ms)} of CPU`,
  ];
  return parts.filter(Boolean).join(" · ");
}
