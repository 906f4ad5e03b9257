import type { Advice, RunInfo, Summary, SummaryLine, ViewParams } from "../../../protocol/generated/messages.js";
import { changeClass, formatChange, trendElement } from "../change.js";
import { handleKey } from "../controls.js";
import { button, element, setShare } from "../dom.js";
import { certaintyOf, formatMeasured, formatPercent, measurerOf, metricOf } from "../figures.js";
import type { OpenMode } from "../host.js";
import { icon } from "../icons.js";
import { fullLocation, printable, printableLines, shortLocation } from "../text.js";
import { isSameTest, type View, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";

/** What to fix, in words, and then the lines that changed, allocate, lose, keep and churn the most. */
export class SummaryView implements View {
  readonly title = "Summary";
  readonly searchLabel = "Filter functions";
  readonly hint = "Double-click a line, or press Enter, to open its source.";
  readonly element = element("div", { class: "summary", role: "region", tabindex: "-1", "aria-label": this.title });
  private readonly loader: ViewLoader<"heaplight/summary">;
  private input: ViewInput | undefined;
  /** In the order on screen. An id is the same in the next reply, so that the selection outlasts an update. */
  private entries: { id: string; line: SummaryLine; node: HTMLElement }[] = [];
  private selection: string | undefined;

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (summary, params) => this.onSummary(summary, params), context.onError);
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  isOffered(): boolean {
    return this.context.abilities.answers("heaplight/summary");
  }

  show(input: ViewInput): void {
    if (!isSameTest(this.input, input)) this.selection = undefined;
    this.input = input;
    this.loader.load("heaplight/summary", { run: input.run.run, query: input.query }, input.run.revision);
  }

  enter(): void {
    ((this.selected ?? this.entries[0])?.node ?? this.element).focus();
  }

  private get selected() {
    return this.entries.find(({ id }) => id === this.selection);
  }

  private onSummary(summary: Summary, { query = {} }: ViewParams): void {
    if (!this.input) return;
    const { run } = this.input;
    const metric = metricOf(run, query);
    const hadKeyboard = this.element.contains(document.activeElement);
    this.entries = [];
    const changed = (summary.changed_lines ?? []).map((line) => this.changeOf(run, line, metric?.name));
    const advice = (summary.advice ?? []).map((each, index) => this.adviceOf(each, index));
    const topTitle = `Top lines by ${printable(metric?.label ?? "").toLowerCase()}`;
    const lists = [
      { title: topTitle, metric: metric?.name, lines: summary.top_lines },
      { title: "Lost: nothing points to it", metric: "leak_space", lines: summary.leak_lines ?? [] },
      { title: inUseTitle(summary), metric: "inuse_space", lines: summary.in_use_lines },
      { title: "Temporaries, freed at once", metric: "temporary_objects", lines: summary.temporary_lines ?? [] },
    ].filter((list, index) => list.lines.length > 0 && (index === 0 || list.metric !== metric?.name));
    const sections = [
      ...(changed.length > 0 ? [section("Changed most", changed)] : []),
      ...(advice.length > 0 ? [section("What to fix", advice)] : []),
      ...lists.map((list) =>
        section(
          list.title,
          list.lines.map((line) => this.rowOf(run, line, list.title, list.metric)),
        ),
      ),
    ];
    const nothing = element("p", { class: "nothing" }, query.filter ? "Nothing matches the filter." : "None.");
    this.element.replaceChildren(...(sections.length > 0 ? sections : [nothing]));
    this.select(this.selection);
    if (hadKeyboard) ((this.selected ?? this.entries[0])?.node ?? this.element).focus({ preventScroll: true });
  }

  private adviceOf({ title, text, line }: Advice, index: number): HTMLElement {
    const body = element("div", {}, element("h3", {}, printable(title)), element("p", {}, printableLines(text)));
    if (line) body.append(this.entry(`advice ${index}`, line, this.placeOf(line)));
    return element("div", { class: "advice" }, icon("advice"), body);
  }

  private rowOf(run: RunInfo, line: SummaryLine, list: string, metric: string | undefined): HTMLElement {
    const share = element("span", { class: "cell-share" }, formatPercent(line.percent));
    setShare(share, line.percent);
    const isBytes = metricOf(run, { metric })?.unit === "bytes";
    const other = isBytes ? line.total_objects : line.total_bytes;
    const otherText = formatMeasured(other, isBytes ? "count" : "bytes", certaintyOf(run));
    const noun = isBytes ? (other === 1 ? " object" : " objects") : "";
    const figures = element(
      "span",
      { class: "summary-figures" },
      element("span", {}, measurerOf(run, metric)(line.total)),
      element("small", {}, other === undefined ? "" : otherText + noun),
    );
    const trend = line.total_change === undefined ? [] : [this.trendOf(run, line, metric)];
    return this.entry(list, line, this.placeOf(line), figures, ...trend, share);
  }

  private changeOf(run: RunInfo, line: SummaryLine, metric: string | undefined): HTMLElement {
    const change = line.total_change ?? 0;
    const amount = formatChange(change, metricOf(run, { metric })?.unit ?? "count", certaintyOf(run));
    const figures = element(
      "span",
      { class: "summary-figures" },
      element("span", { class: changeClass(change) }, amount),
      element("small", {}, `now ${measurerOf(run, metric)(line.total)}`),
    );
    return this.entry("changed", line, this.placeOf(line), figures, this.trendOf(run, line, metric));
  }

  private trendOf(run: RunInfo, line: SummaryLine, metric: string | undefined): HTMLElement {
    return trendElement(line, metricOf(run, { metric })?.unit ?? "count", certaintyOf(run));
  }

  private placeOf(line: SummaryLine): HTMLElement {
    const where = element("span", { class: "summary-where" });
    if (line.source) {
      const link = button("link", () => this.open(line, "reveal"), shortLocation(line.source));
      link.title = `Open ${fullLocation(line.source)}`;
      link.tabIndex = -1;
      where.append(link, " ");
    }
    const name = printable(line.label);
    if (line.code) where.append(name);
    const text = line.code ? element("code", {}, printable(line.code.trim())) : element("span", {}, name);
    return element("span", { class: "summary-place" }, text, where);
  }

  private entry(list: string, line: SummaryLine, ...content: HTMLElement[]): HTMLElement {
    const id = JSON.stringify([list, line.key, line.source]);
    const node = element("div", { class: `summary-line${line.is_user ? " is-user" : ""}`, role: "group" }, ...content);
    node.addEventListener("focusin", () => this.select(id));
    node.addEventListener("dblclick", () => this.open(line, "reveal"));
    this.entries.push({ id, line, node });
    return node;
  }

  private select(id: string | undefined): void {
    this.selection = id;
    const { selected } = this;
    for (const entry of this.entries) {
      entry.node.ariaCurrent = String(entry === selected);
      entry.node.tabIndex = entry === (selected ?? this.entries[0]) ? 0 : -1;
    }
    this.context.onSelect(selected && { frame: selected.line, line: selected.line.source });
  }

  private open(line: SummaryLine | undefined, mode: OpenMode): void {
    if (line) this.context.open({ frame: line, line: line.source }, mode);
  }

  private onKey(event: KeyboardEvent): void {
    const index = this.entries.findIndex(({ id }) => id === this.selection);
    const moveTo = (target: number) => () => this.entries[target]?.node.focus();
    handleKey(event, {
      ArrowDown: moveTo(index + 1),
      ArrowUp: moveTo(index - 1),
      Home: moveTo(0),
      End: moveTo(this.entries.length - 1),
      Enter: () => this.open(this.selected?.line, "focus"),
      " ": () => this.open(this.selected?.line, "reveal"),
    });
  }
}

function inUseTitle({ leak_lines }: Summary): string {
  if (!leak_lines) return "Still in use at the end";
  return leak_lines.length > 0
    ? "Still in use at the end, lost or reachable"
    : "Still in use at the end, and reachable";
}

function section(title: string, content: HTMLElement[]): HTMLElement {
  return element("section", { "aria-label": title }, element("h2", {}, title), ...content);
}
