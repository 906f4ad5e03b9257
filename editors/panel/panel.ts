// The panel: a run's header, one toolbar and the views. It draws what the daemon computed, and computes nothing.

import type { Note, RunInfo } from "../../protocol/generated/messages.js";
import { Abilities } from "./abilities.js";
import { Choices } from "./choices.js";
import { element } from "./dom.js";
import { metricOf } from "./figures.js";
import type { Host } from "./host.js";
import { type Absence, Placeholder } from "./placeholder.js";
import { Chips } from "./query/chips.js";
import { QueryState } from "./query/query_state.js";
import { Toolbar } from "./query/toolbar.js";
import { RunHeader } from "./run/header.js";
import { RunList } from "./run/run_list.js";
import { absenceOf } from "./run/status.js";
import { messageOf } from "./text.js";
import { TimelineStrip } from "./timeline/timeline_strip.js";
import { Workbench } from "./workbench.js";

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
  private readonly abilities: Abilities;
  private readonly runs: RunList;
  private readonly query: QueryState;
  private readonly header: RunHeader;
  private readonly timeline: TimelineStrip;
  private readonly toolbar: Toolbar;
  private readonly chips: Chips;
  private readonly workbench: Workbench;
  private readonly bar: HTMLElement;
  private readonly placeholder = new Placeholder();
  private problem: { run: string; note: Note } | undefined;
  /** The test that the panel itself started. Its run stays on the view that the user was reading. */
  private repeatedTest: string | undefined;

  constructor(private readonly host: Host) {
    const render = () => this.render();
    const enterView = () => this.workbench.tabs.current.enter();
    this.abilities = new Abilities(host);
    const services = { host, abilities: this.abilities, choices: new Choices() };
    this.query = new QueryState(services, render);
    this.workbench = new Workbench(services, this.query, {
      onTabChange: render,
      onError: (error) => this.showFailure(error, render),
    });
    this.timeline = new TimelineStrip(services, this.query);
    this.toolbar = new Toolbar(this.query, enterView);
    this.chips = new Chips(this.query, enterView);
    this.runs = new RunList(host, render, (error) => this.showFailure(error, () => void this.runs.load()));
    this.header = new RunHeader(this.abilities, {
      select: (id) => this.runs.select(id),
      openTest: (run) => run.test && host.openSource?.(run.test, "focus"),
      stop: (run) => this.act(run, host.request("heaplight/stop", { run: run.run })),
      control: (run, control) => this.act(run, host.request("heaplight/control", { run: run.run, control })),
      runAgain: (run, options) => this.runAgain(run, options?.chooseBuild),
    });
    const toolbar = element("div", { class: "toolbar" }, this.toolbar.element, this.workbench.tabs.strip);
    this.bar = element("div", { class: "panel-bars" }, this.timeline.element, toolbar, this.chips.element);
    const body = element("main", { class: "panel-body" }, this.workbench.element, this.placeholder.element);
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
    this.chooseFirstView(run);
    this.workbench.offerViews(run);
    this.query.follow(run);
    const query = this.query.queryFor(run);
    const absence = absenceOf(run, metricOf(run, query));
    const problem = this.problem?.run === run.run ? this.problem.note : undefined;
    this.header.show(run, this.runs.runs, query.metric, problem);
    this.timeline.show(run);
    this.toolbar.show(run, this.workbench.tabs.current.searchLabel);
    this.chips.show(query);
    this.showAbsence(absence);
    if (!absence) this.workbench.show({ run, query });
  }

  /** Whoever runs a test watches its flame graph grow. Whoever opens a profile wants to know what to fix. */
  private chooseFirstView(run: RunInfo): void {
    const arrival = this.runs.takeArrival();
    if (!arrival) return;
    const isTestRun = arrival === "started" || (arrival === "found" && this.abilities.runsTests && run.test);
    if (!isTestRun || run.title !== this.repeatedTest) this.workbench.turnTo(isTestRun ? "flame" : "summary");
    this.repeatedTest = undefined;
  }

  private showAbsence(absence: Absence | undefined): void {
    this.placeholder.show(absence);
    this.workbench.element.inert = absence !== undefined;
  }

  /** Hides the view, since what it shows answers an earlier question. */
  private showFailure(error: unknown, retry: () => void): void {
    this.showAbsence({ icon: "error", heading: "This could not be loaded", cause: messageOf(error), retry });
  }

  private runAgain(run: RunInfo, chooseBuild: boolean | undefined): void {
    if (!run.test) return;
    this.repeatedTest = run.title;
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
    const hasCommandKey = event.ctrlKey || event.metaKey;
    const isTyping = event.target instanceof Element && event.target.matches("select, input:not([type=checkbox])");
    const letter = isTyping || hasCommandKey || event.altKey ? undefined : event.key;
    const isFind = hasCommandKey && !event.shiftKey && !event.altKey && event.key === "f";
    if ((isFind || letter === "/") && this.toolbar.focusSearch()) event.preventDefault();
    if (letter === "d") this.workbench.toggleDetails();
  }
}
