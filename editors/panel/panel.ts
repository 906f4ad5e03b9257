// The panel: a run's header, one toolbar and the views. It draws what the daemon computed, and computes nothing.

import type { ClassRow, CursorParams, Note, RunInfo, TimelineCollection } from "../../protocol/generated/messages.js";
import { Abilities } from "./abilities.js";
import { Choices } from "./choices.js";
import { element } from "./dom.js";
import { metricOf } from "./figures.js";
import type { Host } from "./host.js";
import { LoopControls } from "./loop/loop_controls.js";
import { type Absence, failureOf, Placeholder } from "./placeholder.js";
import { Chips } from "./query/chips.js";
import { QueryState } from "./query/query_state.js";
import { Toolbar } from "./query/toolbar.js";
import { TypeTracing } from "./query/type_tracing.js";
import { type BuildChoice, type RunActions, RunHeader } from "./run/header.js";
import { RunList } from "./run/run_list.js";
import { absenceOf, hasStacks, testOf } from "./run/status.js";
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
  private readonly tracing: TypeTracing;
  private readonly header: RunHeader;
  private readonly timeline: TimelineStrip;
  private readonly toolbar: Toolbar;
  private readonly chips: Chips;
  private readonly workbench: Workbench;
  private readonly loop: LoopControls | undefined;
  private readonly bar: HTMLElement;
  private readonly runPage: HTMLElement;
  private readonly placeholder = new Placeholder();
  private problem: { run: string | undefined; note: Note } | undefined;
  /** The test that the panel itself started. Its run stays on the view that the user was reading. */
  private repeatedTest: string | undefined;
  /** Asked for before the runs were known. */
  private wantedFunction: CursorParams | undefined;

  constructor(private readonly host: Host) {
    const render = () => this.render();
    const enterView = () => this.workbench.tabs.current.enter();
    this.abilities = new Abilities(host);
    const services = { host, abilities: this.abilities, choices: new Choices() };
    this.query = new QueryState(services, render);
    this.tracing = new TypeTracing(host, this.query, render);
    this.workbench = new Workbench(services, this.query, {
      onTabChange: render,
      onError: (error) => this.showFailure(error, render),
      onCollection: (selected) => this.timeline.markCollection(selected),
      onType: (name) => this.act(this.showType(name)),
      onAllocations: (type) =>
        this.abilities.narrowsViews ? this.showAllocations(type) : this.act(this.showType(type.name)),
      onAction: (reply) => this.act(reply),
    });
    this.timeline = new TimelineStrip(services, this.query, (bar) => this.act(this.showCollection(bar)));
    this.toolbar = new Toolbar(this.query, enterView);
    this.chips = new Chips(this.query, enterView);
    this.runs = new RunList(host, render, (error) => this.showFailure(error, () => void this.runs.load()));
    this.loop = this.abilities.followsTests ? this.createLoop() : undefined;
    const actions: RunActions = {
      select: (id) => this.runs.select(id),
      openSource: (source) => host.openSource?.(source, "focus"),
      stop: (run) => this.act(host.request("heaplight/stop", { run: run.run })),
      control: (run, control) => this.act(host.request("heaplight/control", { run: run.run, control })),
      runAgain: (run, options) => this.runAgain(run, options),
    };
    const guests = { loop: this.loop?.element, baseline: this.query.baseline.element };
    this.header = new RunHeader(this.abilities, actions, guests);
    const toolbar = element("div", { class: "toolbar" }, this.toolbar.element, this.workbench.tabs.strip);
    this.bar = element("div", { class: "panel-bars" }, this.timeline.element, toolbar, this.chips.element);
    const body = element("main", { class: "panel-body" }, this.workbench.element, this.placeholder.element);
    this.runPage = element("div", { class: "view" }, this.header.element, this.bar, body);
    this.element = element("div", { class: "panel" }, this.runPage, this.loop?.ranking.element ?? "");
    host.onNotification((notice) => {
      if (notice.method !== "host/showFunction") return;
      this.wantedFunction = notice.params;
      this.render();
    });
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.render();
    void this.runs.load();
  }

  private createLoop(): LoopControls {
    return new LoopControls(this.host, this.runs, this.query.baseline, {
      onAction: (reply) => this.act(reply),
      onRepeat: (run) => (this.repeatedTest = run.title),
      onChange: () => this.render(),
      onCover: (isCovered) => {
        if (this.runPage.inert === isCovered) return;
        this.runPage.inert = isCovered;
        this.render();
      },
    });
  }

  private render(): void {
    const run = this.runs.current;
    const { wantedFunction } = this;
    if (this.runs.isLoaded) this.wantedFunction = undefined;
    this.header.element.hidden = !run;
    this.bar.hidden = !run || (hasStacks(run) && run.totals.length === 0);
    this.element.classList.toggle("lacks-stacks", run !== undefined && !hasStacks(run));
    if (!run) {
      this.showAbsence(this.runs.isLoaded ? noRuns : { icon: "busy", heading: "Loading" });
      return;
    }
    this.chooseFirstView(run);
    this.workbench.offerViews(run);
    const { offered: runs, rerun } = this.runs;
    this.query.follow(run, runs);
    const query = this.query.queryFor(run);
    const needsData = this.workbench.showsStacks || this.bar.hidden;
    const absence = needsData
      ? (absenceOf(run, metricOf(run, query)) ?? this.tracing.absenceOf(run, query))
      : undefined;
    const problem = this.problem?.run === run.run ? this.problem.note : undefined;
    const failure = this.loop?.failureAfter(run);
    const { comparison } = this.query.baseline;
    this.header.show({ run, runs, rerun, metric: query.metric, comparison, problem, failure });
    this.loop?.show(run, query.metric);
    this.timeline.show(run);
    this.toolbar.show(run, this.workbench.tabs.current);
    this.chips.show(query, this.workbench.tabs.current);
    this.showAbsence(absence);
    if (!absence) this.workbench.show({ run, query });
    if (wantedFunction && this.runs.isLoaded) this.act(this.showFunction({ ...wantedFunction, run: run.run, query }));
  }

  private async showFunction(cursor: CursorParams): Promise<void> {
    this.loop?.cover(false);
    const { path } = await this.host.request("heaplight/locate", cursor);
    this.workbench.turnTo("flame");
    this.render();
    this.workbench.showFrame(path);
  }

  private async showCollection(bar: TimelineCollection): Promise<void> {
    const { range } = this.query.narrowing;
    if (!this.abilities.answers("heaplight/collections")) return;
    this.workbench.turnTo("collections");
    const isLeftOut = range && (bar.start_ms < range.fromMs || bar.start_ms >= range.toMs);
    this.query.narrow({ range: isLeftOut ? undefined : range });
    await this.workbench.showCollection(bar);
  }

  private async showType(name: string): Promise<void> {
    this.workbench.turnTo("types");
    this.render();
    if (await this.workbench.showType(name)) return;
    // A collection also meets objects from before the time range, and from every thread.
    this.query.narrow({ range: undefined, thread: undefined, type: undefined, within: undefined });
    if (!(await this.workbench.showType(name))) throw new Error(`${name} is not among the types that are shown.`);
  }

  private showAllocations({ key, label }: ClassRow): void {
    this.workbench.turnTo("flame");
    // The filter was for classes, and would now be taken for a search among functions.
    this.toolbar.clearSearch();
    this.query.narrow({ type: { key, label } });
    this.workbench.tabs.current.enter();
  }

  /**
   * Whoever runs a test watches its flame graph grow. Whoever opens a profile wants to know what to fix, and whoever
   * attaches to a program what it holds.
   */
  private chooseFirstView(run: RunInfo): void {
    const arrival = this.runs.takeArrival();
    if (!arrival) return;
    if (arrival !== "found") this.loop?.cover(false);
    const isTestRun = arrival === "started" || (arrival === "found" && this.abilities.runsTests && run.test);
    const isAttached = !run.test && run.state === "running" && run.knows?.instances;
    if (isAttached) this.workbench.turnTo("classes");
    else if (!isTestRun || run.title !== this.repeatedTest) this.workbench.turnTo(isTestRun ? "flame" : "summary");
    this.repeatedTest = undefined;
  }

  private showAbsence(absence: Absence | undefined): void {
    this.placeholder.show(absence);
    this.workbench.element.inert = absence !== undefined;
  }

  /** Hides the view, since what it shows answers an earlier question. */
  private showFailure(error: unknown, retry: () => void): void {
    this.showAbsence(failureOf(error, retry));
  }

  private runAgain(run: RunInfo, build: BuildChoice | undefined): void {
    if (!run.test) return;
    this.repeatedTest = run.title;
    this.act(this.host.request("heaplight.profileTest", { ...testOf(run), ...build }));
  }

  /** An action's effect arrives as a notice, so only its failure is left to show. */
  private act(reply: Promise<unknown>): void {
    const run = this.runs.current?.run;
    this.problem = undefined;
    reply.catch((error: unknown) => {
      this.problem = { run, note: { level: "warning", cause: messageOf(error), next_step: "" } };
      this.render();
    });
  }

  private onKey(event: KeyboardEvent): void {
    if (this.runPage.inert) return;
    const hasCommandKey = event.ctrlKey || event.metaKey;
    const isTyping = event.target instanceof Element && event.target.matches("select, input:not([type=checkbox])");
    const letter = isTyping || hasCommandKey || event.altKey ? undefined : event.key;
    const isFind = hasCommandKey && !event.shiftKey && !event.altKey && event.key === "f";
    if ((isFind || letter === "/") && this.toolbar.focusSearch()) event.preventDefault();
    if (letter === "d") this.workbench.toggleDetails();
  }
}
