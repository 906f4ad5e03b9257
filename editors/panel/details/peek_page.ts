import type { Peek, PeekCall, RunInfo } from "../../../protocol/generated/messages.js";
import { element, setText } from "../dom.js";
import { formatPercent, measurerOf } from "../figures.js";
import { peekColumns } from "../tables/columns.js";
import { VirtualTable } from "../tables/virtual_table.js";
import type { Subject, ViewContext, ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import type { DetailsPage } from "./page.js";

/** pprof's peek: a function's own figures, over its direct callers and callees. */
export class PeekPage implements DetailsPage {
  readonly title = "Peek";
  readonly element: HTMLElement;
  private readonly figures = element("p", { class: "details-figures" });
  private readonly callers: VirtualTable;
  private readonly callees: VirtualTable;
  private readonly loader: ViewLoader<"heaplight/peek">;
  private input: ViewInput | undefined;

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (peek) => this.onPeek(peek), context.onError);
    const table = (noun: string) =>
      new VirtualTable(context, { label: `${noun}s`, noun, role: "grid", columns: peekColumns });
    this.callers = table("Caller");
    this.callees = table("Callee");
    const tables = element("div", { class: "peek" }, this.callers.element, this.callees.element);
    this.element = element("div", { class: "view" }, this.figures, tables);
  }

  isOffered(_: RunInfo, about: string): boolean {
    return about === "function" && this.context.abilities.answers("heaplight/peek");
  }

  show(input: ViewInput, subject: Subject | undefined): void {
    this.input = input;
    const { run, query } = input;
    this.loader.load("heaplight/peek", { run: run.run, query, function: subject?.frame?.key }, run.revision);
  }

  enter(): void {
    this.callers.focus();
  }

  private onPeek({ metric, rows: [row] }: Peek): void {
    const { input } = this;
    if (!input) return;
    const measure = measurerOf(input.run, metric);
    const figures = row && `Total ${measure(row.total)} (${formatPercent(row.percent)}) · Self ${measure(row.self)}`;
    setText(this.figures, figures ?? "");
    const fill = (table: VirtualTable, calls: PeekCall[] = []) => {
      const rows = calls.map((item) => ({
        id: [row?.key ?? "", item.key],
        item,
        subject: { frame: item },
        aside: item.is_inlined ? "inlined" : undefined,
      }));
      table.show({ offset: 0, rows, rowCount: rows.length }, input);
    };
    fill(this.callers, row?.callers);
    fill(this.callees, row?.callees);
  }
}
