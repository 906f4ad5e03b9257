// The panel: a run's header, one toolbar and the views. It draws what the daemon computed, and computes nothing.

import type { Note, RunInfo } from "../../protocol/generated/messages.js";
import { element } from "./dom.js";
import { metricOf } from "./figures.js";
import { FlameView } from "./flame/flame_view.js";
import type { Host } from "./host.js";
import { type Absence, Placeholder } from "./placeholder.js";
import { RunHeader } from "./run/header.js";
import { RunList } from "./run/run_list.js";
import { absenceOf } from "./run/status.js";
import { CallTreeView } from "./tables/call_tree_view.js";
import { MethodListView } from "./tables/method_list_view.js";
import { Tabs } from "./tabs.js";
import { messageOf } from "./text.js";
import { Toolbar } from "./toolbar.js";
import type { View, ViewContext } from "./view.js";

const noRuns: Absence = {
  icon: "flame",
  heading: "No runs yet",
  advice: "Choose “Run with Memory Profiler” above a test, or in the menu of its gutter icon.",
};

/** Fills `root` with the panel. The page must also load styles/panel.css. */
export function mountPanel(root: HTMLElement, host: Host): void {
  // Registered before the views' listeners, which read the colours that this selects.
  const applyTheme = () => (document.documentElement.dataset.theme = host.theme.kind());
  applyTheme();
  host.theme.onChange(applyTheme);
  root.append(new Panel(host).element);
}

class Panel {
  readonly element: HTMLElement;
  private readonly runs: RunList;
  private readonly header: RunHeader;
  private readonly toolbar: Toolbar;
  private readonly tabs: Tabs<View>;
  private readonly bar: HTMLElement;
  private readonly placeholder = new Placeholder();
  private problem: { run: string; note: Note } | undefined;

  constructor(private readonly host: Host) {
    const render = () => this.render();
    const context: ViewContext = { host, onError: (error) => this.showFailure(error, render) };
    const views: [View, ...View[]] = [new FlameView(context), new CallTreeView(context), new MethodListView(context)];
    this.tabs = new Tabs("Views", views, render);
    this.toolbar = new Toolbar({ onChange: render, onEnter: () => this.tabs.current.enter() });
    this.runs = new RunList(host, render, (error) => this.showFailure(error, () => void this.runs.load()));
    this.header = new RunHeader({
      select: (id) => this.runs.select(id),
      openTest: (run) => run.test && host.openSource?.(run.test, "focus"),
      stop: (run) => this.act(run, host.request("heaplight/stop", { run: run.run })),
      runAgain: (run, options) => this.runAgain(run, options?.chooseBuild),
    });
    this.bar = element("div", { class: "toolbar" }, this.tabs.strip, this.toolbar.element);
    const body = element("main", { class: "panel-body" }, this.tabs.pages, this.placeholder.element);
    this.element = element("div", { class: "panel" }, this.header.element, this.bar, body);
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.render();
    void this.runs.load();
  }

  private render(): void {
    const run = this.runs.current;
    this.header.element.hidden = !run;
    this.bar.hidden = !run?.totals.length;
    if (!run) {
      this.showAbsence(this.runs.isLoaded ? noRuns : { icon: "busy", heading: "Loading" });
      return;
    }
    const view = this.tabs.current;
    const query = this.toolbar.queryFor(run);
    const absence = absenceOf(run, metricOf(run, query));
    const problem = this.problem?.run === run.run ? this.problem.note : undefined;
    this.header.show(run, this.runs.runs, query.metric, problem);
    this.toolbar.show(run, view.searchLabel);
    this.showAbsence(absence);
    if (!absence) view.show({ run, query });
  }

  private showAbsence(absence: Absence | undefined): void {
    this.placeholder.show(absence);
    this.tabs.pages.inert = absence !== undefined;
  }

  /** Hides the view, since what it shows answers an earlier question. */
  private showFailure(error: unknown, retry: () => void): void {
    this.showAbsence({ icon: "error", heading: "This could not be loaded", cause: messageOf(error), retry });
  }

  private runAgain(run: RunInfo, chooseBuild: boolean | undefined): void {
    if (!run.test) return;
    const uri = `file://${run.test.file.split("/").map(encodeURIComponent).join("/")}`;
    this.act(run, this.host.request("heaplight.profileTest", { uri, name: run.title, choose_build: chooseBuild }));
  }

  /** An action's effect arrives as a notice, so only its failure is left to show. */
  private act(run: RunInfo, reply: Promise<unknown>): void {
    this.problem = undefined;
    reply.catch((error: unknown) => {
      this.problem = { run: run.run, note: { level: "warning", cause: messageOf(error), next_step: "" } };
      this.render();
    });
  }

  private onKey(event: KeyboardEvent): void {
    const isFind = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key === "f";
    const isSlash = event.key === "/" && !(event.target instanceof HTMLInputElement);
    if (!isFind && !isSlash) return;
    event.preventDefault();
    this.toolbar.focusSearch();
  }
}
