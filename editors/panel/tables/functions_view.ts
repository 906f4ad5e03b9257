import type { Requests, RunInfo } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { type Tab, Tabs } from "../tabs.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { lineColumns, methodColumns, topColumns } from "./columns.js";
import { lineRows, ListTable, methodRows } from "./list_table.js";
import { TreeTable } from "./tree_table.js";

interface Arrangement extends Tab {
  method: keyof Requests;
  show(input: ViewInput): void;
  enter(): void;
  announceSelection(): void;
}

/** The functions without their stacks: as a list, as pprof's Top, by module, or line by line. */
export class FunctionsView implements View {
  readonly title = "Functions";
  readonly searchLabel = "Filter functions";
  readonly hint = "Select a function to see its callers, callees and source.";
  readonly wantsDetails = true;
  readonly element: HTMLElement;
  private readonly tabs: Tabs<Arrangement>;
  private input: ViewInput | undefined;

  constructor(private readonly context: ViewContext) {
    // A table's reply may arrive after the user has turned to another.
    const contextOf = (title: string): ViewContext => ({
      ...context,
      onSelect: (subject) => title === this.tabs.current.title && context.onSelect(subject),
    });
    const functions = {
      noun: "Function",
      method: "heaplight/methods",
      rowsOf: methodRows,
      selectsFirst: true,
    } as const;
    const arrangements: [Arrangement, ...Arrangement[]] = [
      new ListTable(contextOf("Method List"), {
        ...functions,
        title: "Method List",
        columns: methodColumns,
        sort: "self_objects",
      }),
      new ListTable(contextOf("Top"), { ...functions, title: "Top", columns: topColumns, sort: "self" }),
      byModule(contextOf("By Module")),
      new ListTable(contextOf("Lines"), {
        title: "Lines",
        noun: "Line",
        method: "heaplight/lines",
        columns: lineColumns,
        sort: "self",
        rowsOf: lineRows,
        selectsFirst: true,
      }),
    ];
    this.tabs = new Tabs("Arrangement", arrangements, () => {
      context.choices.set("functions", this.tabs.current.title);
      this.tabs.current.announceSelection();
      if (this.input) this.show(this.input);
    });
    const chosen = arrangements.find(({ title }) => title === context.choices.text("functions"));
    if (chosen) this.tabs.turnTo(chosen);
    this.tabs.strip.classList.add("segments");
    const strip = element("div", { class: "view-strip" }, this.tabs.strip);
    this.element = element("div", { class: "view" }, strip, this.tabs.pages);
  }

  isOffered(run: RunInfo): boolean {
    const isKnown = (method: keyof Requests) => method !== "heaplight/lines" || (run.knows?.lines ?? false);
    return this.tabs.offer(({ method }) => isKnown(method) && this.context.abilities.answers(method));
  }

  show(input: ViewInput): void {
    this.input = input;
    this.tabs.current.show(input);
  }

  enter(): void {
    this.tabs.current.enter();
  }
}

function byModule(context: ViewContext): Arrangement {
  const [title, method] = ["By Module", "heaplight/functions"] as const;
  const tree = new TreeTable(context, title, "Name");
  return {
    title,
    method,
    element: tree.element,
    show: (input) => tree.show(input, { method }),
    enter: () => tree.enter(),
    announceSelection: () => tree.announceSelection(),
  };
}
