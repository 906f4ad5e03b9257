import type { Query, RunInfo } from "../../protocol/generated/messages.js";
import { element, setOptions } from "./dom.js";
import { metricOf } from "./figures.js";
import { icon } from "./icons.js";
import { printable } from "./text.js";

interface ToolbarEvents {
  onChange: () => void;
  /** The user is done typing and wants to go to the view. */
  onEnter: () => void;
}

/** Edits the query that every view shares. */
export class Toolbar {
  private readonly metric = element("select", { "aria-label": "Metric", title: "Metric" });
  private readonly search = element("input", { type: "search", spellcheck: "false", autocomplete: "off" });
  readonly element = element(
    "div",
    { class: "query", role: "group", "aria-label": "Query" },
    this.metric,
    element("label", { class: "search" }, icon("search"), this.search),
  );
  /** Outlives runs that lack it, such as one that is still being built. */
  private chosenMetric: string | undefined;

  constructor({ onChange, onEnter }: ToolbarEvents) {
    this.metric.addEventListener("change", () => {
      this.chosenMetric = this.metric.value;
      onChange();
    });
    this.search.addEventListener("input", onChange);
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) onEnter();
    });
  }

  queryFor(run: RunInfo): Query {
    return {
      metric: metricOf(run, { metric: this.chosenMetric })?.name,
      filter: this.search.value.trim() || undefined,
    };
  }

  show(run: RunInfo, searchLabel: string): void {
    const options = run.totals.map((metric) => ({ value: metric.name, text: printable(metric.label) }));
    setOptions(this.metric, options, this.queryFor(run).metric ?? "");
    this.search.placeholder = this.search.ariaLabel = searchLabel;
  }

  focusSearch(): void {
    this.search.focus();
    this.search.select();
  }
}
