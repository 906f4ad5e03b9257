import type {
  Action,
  Baseline,
  Note,
  ProfileTestParams,
  RunInfo,
  SourceLine,
} from "../../../protocol/generated/messages.js";
import type { Abilities } from "../abilities.js";
import { button, element, setOptions, setText } from "../dom.js";
import { formatCount, formatDuration, formatValue } from "../figures.js";
import { icon, setIcon } from "../icons.js";
import { fullLocation, printable } from "../text.js";
import { ActionButtons } from "./action_buttons.js";
import { RunNotes } from "./run_notes.js";
import { describeBuild, isActive, statusOf } from "./status.js";
import { totalEntries } from "./totals.js";

export type BuildChoice = Pick<ProfileTestParams, "build" | "choose_build">;

export interface RunActions {
  select(id: string): void;
  openSource(source: SourceLine): void;
  stop(run: RunInfo): void;
  control(run: RunInfo, control: string): void;
  runAgain(run: RunInfo, build?: BuildChoice): void;
}

/** What the header shows. */
export interface HeaderState {
  run: RunInfo;
  runs: RunInfo[];
  /** A newer run of the test, which has nothing to show. */
  rerun: RunInfo | undefined;
  metric: string | undefined;
  comparison: Pick<Baseline, "totals" | "notes">;
  /** What went wrong with the user's last action. */
  problem: Note | undefined;
  /** Why the test's last re-run has no profile. */
  failure: Note | undefined;
}

/** Which run this is, how it stands, its totals and its notes. Updated in place, since it changes while in use. */
export class RunHeader {
  private readonly statusIcon = element("span", { class: "run-icon" });
  private readonly title = button("run-title", () => this.run?.test && this.actions.openSource(this.run.test));
  private readonly picker = element("select", { "aria-label": "Run", title: "Earlier runs" });
  private readonly collectIcon = element("span");
  private readonly collectLabel = element("span", { class: "action-label" });
  private readonly collect = button("action", () => this.onCollect(), this.collectIcon, this.collectLabel);
  private readonly stopLabel = element("span", { class: "action-label" });
  private readonly stop = button("action stop", () => this.onStop(), icon("stop"), this.stopLabel);
  private readonly again = button(
    "action again",
    () => this.run && this.actions.runAgain(this.run),
    icon("again"),
    element("span", { class: "action-label" }, "Run Again"),
  );
  private readonly status = element("span", { class: "run-status", role: "status" });
  private readonly detail = element("span", { class: "run-detail" });
  private readonly build = button(
    "run-build",
    () => this.run && this.actions.runAgain(this.run, { choose_build: true }),
  );
  private readonly otherBuilds = new ActionButtons(
    "run-other-builds",
    (build) => this.run && this.actions.runAgain(this.run, { build }),
  );
  private readonly totals = element("dl", { class: "totals" });
  private readonly notes: RunNotes;
  private readonly actionButtons = new ActionButtons(
    "run-controls",
    (control) => this.run && this.actions.control(this.run, control),
  );
  readonly element: HTMLElement;
  private run: RunInfo | undefined;
  /** What is under way: the run, or its test's re-run. */
  private busy: RunInfo | undefined;
  /** The run that was asked to stop: asking again kills it. */
  private stopping: string | undefined;

  constructor(
    private readonly abilities: Abilities,
    private readonly actions: RunActions,
    guests: { loop: HTMLElement | undefined; baseline: HTMLElement },
  ) {
    this.notes = new RunNotes(abilities.hasEditor ? (setting) => actions.openSource(setting) : undefined);
    const buttons = [this.picker, this.collect, this.stop, this.again, guests.loop ?? ""];
    this.element = element(
      "header",
      { class: "run-header" },
      element(
        "div",
        { class: "run-heading" },
        element("h1", {}, this.statusIcon, this.title),
        element("div", { class: "run-actions" }, ...buttons),
      ),
      element(
        "div",
        { class: "run-facts" },
        this.status,
        this.detail,
        this.build,
        this.otherBuilds.element,
        guests.baseline,
      ),
      element("div", { class: "run-figures" }, this.totals, this.actionButtons.element),
      this.notes.element,
    );
    this.again.title = "Build and profile this test again";
    this.picker.addEventListener("change", () => actions.select(this.picker.value));
  }

  show({ run, runs, rerun, metric, comparison, problem, failure }: HeaderState): void {
    this.run = run;
    this.busy = [rerun, run].find((each) => each && isActive(each));
    this.showHeading(run, runs);
    this.showControls(run);
    this.showCollection(run);
    this.actionButtons.show(this.abilities.answers("heaplight/control") ? (run.actions ?? []) : []);
    this.showFacts(run);
    this.totals.replaceChildren(...totalEntries(run, comparison.totals, metric));
    this.notes.show(run, { problem, failure, baselineNotes: comparison.notes });
  }

  private onStop(): void {
    if (!this.run || !this.busy) return;
    this.stopping = this.busy.run;
    this.showControls(this.run);
    this.actions.stop(this.busy);
  }

  private onCollect(): void {
    const control = this.run && collectionControl(this.run);
    if (this.run && control) this.actions.control(this.run, control);
  }

  private showCollection(run: RunInfo): void {
    const control = collectionControl(run);
    this.collect.hidden = !control || !this.abilities.answers("heaplight/control");
    const isPaused = control === "start";
    setIcon(this.collectIcon, isPaused ? "record" : "pause");
    setText(this.collectLabel, isPaused ? "Start Collection" : "Stop Collection");
    this.collect.title = isPaused ? "Record allocations from now on" : "Let the program run on, and record nothing";
  }

  private showHeading(run: RunInfo, runs: RunInfo[]): void {
    setIcon(this.statusIcon, statusOf(this.busy ?? run).icon);
    setText(this.title, printable(run.title));
    this.title.disabled = !run.test || !this.abilities.hasEditor;
    this.title.title = run.test && !this.title.disabled ? `Open ${fullLocation(run.test)}` : printable(run.title);
    this.picker.hidden = runs.length < 2;
    const options = runs.map((each) => ({
      value: each.run,
      text: `Run ${each.run} · ${printable(each.title)} · ${statusOf(each).text}`,
    }));
    setOptions(this.picker, options, run.run);
  }

  private showControls(run: RunInfo): void {
    const hadFocus = document.activeElement === this.stop || document.activeElement === this.again;
    if (this.stopping !== this.busy?.run) this.stopping = undefined;
    this.stop.hidden = !this.busy || !this.abilities.runsTests;
    this.again.hidden = !this.canRunAgain(run);
    const isStopping = this.stopping !== undefined;
    setText(this.stopLabel, isStopping ? "Kill" : "Stop");
    this.stop.title = isStopping ? "End the program now" : "Stop, and keep the profile so far";
    // One button replaces the other, and the keyboard must not be left on the hidden one.
    if (hadFocus && document.hasFocus()) (this.busy ? this.stop : this.again).focus();
  }

  private canRunAgain(run: RunInfo): boolean {
    return this.abilities.runsTests && !this.busy && run.test !== undefined;
  }

  private showFacts(run: RunInfo): void {
    const rerun = this.busy === run ? undefined : this.busy;
    setText(this.status, rerun ? "Re-running" : statusOf(run).text);
    const details = [
      run.duration_ms ? formatDuration(run.duration_ms) : "",
      run.operations ? `${formatCount(run.operations)} ${run.operations === 1 ? "operation" : "operations"}` : "",
      run.sample_bytes === undefined ? "" : `Estimated from a sample every ${formatValue(run.sample_bytes, "bytes")}`,
      collectionControl(run) === "start" ? "Not collecting" : "",
    ];
    setText(this.detail, rerun ? printable(rerun.activity ?? "") : details.filter(Boolean).join(" · "));
    this.build.hidden = !run.build;
    const others = run.build?.other_configurations ?? [];
    this.otherBuilds.show(this.canRunAgain(run) ? others.map(runAs) : []);
    if (!run.build) return;
    this.build.disabled = !this.canRunAgain(run) || others.length > 0;
    setText(this.build, describeBuild(run.build));
    const hint = this.build.disabled ? "" : "\nClick to choose another build and run again.";
    this.build.title = `Built in ${printable(run.build.folder)}${hint}`;
  }
}

function runAs(configuration: string): Action {
  const description = `Build this test as ${configuration}, and profile it again`;
  return { control: configuration, label: `Run as ${configuration}`, description };
}

function collectionControl(run: RunInfo): string | undefined {
  return run.controls?.find((control) => control === "start" || control === "stop");
}
