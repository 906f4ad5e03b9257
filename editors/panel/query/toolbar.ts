import type { RunInfo } from "../../../protocol/generated/messages.js";
import { Checkbox } from "../controls.js";
import { element, setOptions } from "../dom.js";
import { icon } from "../icons.js";
import { printable } from "../text.js";
import { heeds, type View } from "../view.js";
import type { QueryState, Switch } from "./query_state.js";

/** Edits the query that every view shares. */
export class Toolbar {
  private readonly metric = element("select", { "aria-label": "Metric", title: "Metric" });
  private readonly thread = element("select", { class: "thread", "aria-label": "Thread", title: "Thread" });
  private readonly search = element("input", { type: "search", spellcheck: "false", autocomplete: "off" });
  private readonly searchBox = element("label", { class: "search" }, icon("search"), this.search);
  private readonly switches = new Map<Switch, Checkbox>();
  private readonly switchGroup = element("div", { class: "switches" });
  readonly element = element(
    "div",
    { class: "query", role: "group", "aria-label": "Query" },
    this.metric,
    this.thread,
    this.searchBox,
    this.switchGroup,
  );

  /** `onEnter`: the user is done typing and wants to go to the view. */
  constructor(
    private readonly state: QueryState,
    onEnter: () => void,
  ) {
    this.metric.addEventListener("change", () => state.setMetric(this.metric.value));
    this.thread.addEventListener("change", () => {
      state.narrow({ thread: this.thread.value ? Number(this.thread.value) : undefined });
    });
    this.search.addEventListener("input", () => state.setFilter(this.search.value));
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) onEnter();
    });
    this.addSwitch("just_my_code", "Just My Code", "Fold library and generated code into [External Code]");
    this.addSwitch("show_native_code", "Show Native Code", "Show the runtime's own machine code in stacks");
  }

  show(run: RunInfo, view: View): void {
    const { state } = this;
    const query = state.queryFor(run);
    const metrics = run.totals.map((metric) => ({ value: metric.name, text: printable(metric.label) }));
    setOptions(this.metric, metrics, query.metric ?? "");
    this.metric.hidden = !state.isOffered("metric", run);
    const threads = (run.threads ?? []).map(({ id, label }) => ({ value: String(id), text: printable(label) }));
    setOptions(this.thread, [{ value: "", text: "All threads" }, ...threads], String(query.thread ?? ""));
    this.thread.hidden = !state.isOffered("thread", run);
    this.metric.disabled = !heeds(view, "metric");
    this.switchGroup.inert = !heeds(view, "just_my_code");
    const { searchLabel } = view;
    // It keeps its room, so that the tabs do not move under the pointer.
    this.element.inert = searchLabel === undefined;
    this.search.placeholder = this.search.ariaLabel = searchLabel ?? "Filter";
    this.searchBox.hidden = !state.isOffered("filter", run);
    for (const [name, checkbox] of this.switches) {
      checkbox.isChecked = state.isOn(name);
      checkbox.element.hidden = !state.isOffered(name, run);
    }
  }

  clearSearch(): void {
    this.search.value = "";
    this.state.setFilter("");
  }

  /** Returns whether there is a search box. */
  focusSearch(): boolean {
    this.search.focus();
    this.search.select();
    return document.activeElement === this.search;
  }

  private addSwitch(name: Switch, label: string, tooltip: string): void {
    const checkbox = new Checkbox(label, tooltip, (isOn) => this.state.turn(name, isOn));
    this.switches.set(name, checkbox);
    this.switchGroup.append(checkbox.element);
  }
}
