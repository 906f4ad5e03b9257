import type { Note, RunInfo } from "../../../protocol/generated/messages.js";
import type { Abilities } from "../abilities.js";
import { button, element, setOptions, setText } from "../dom.js";
import { certaintyOf, formatCount, formatDuration, formatMeasured, formatValue } from "../figures.js";
import { icon, setIcon } from "../icons.js";
import { noteElement } from "../note.js";
import { fullLocation, printable } from "../text.js";
import { describeBuild, isActive, statusOf } from "./status.js";

export interface RunActions {
  select(id: string): void;
  openTest(run: RunInfo): void;
  stop(run: RunInfo): void;
  control(run: RunInfo, control: string): void;
  runAgain(run: RunInfo, options?: { chooseBuild: boolean }): void;
}

const cutOff: Note = {
  level: "warning",
  cause: "This run's file was cut off, so the profile holds only the part before the cut.",
  next_step: "Run it again for the whole profile.",
};

/** Which run this is, how it stands, its totals and its notes. Updated in place, since it changes while in use. */
export class RunHeader {
  private readonly statusIcon = element("span", { class: "run-icon" });
  private readonly title = button("run-title", () => this.run && this.actions.openTest(this.run));
  private readonly picker = element("select", { "aria-label": "Run", title: "Earlier runs" });
  private readonly collectIcon = element("span");
  private readonly collectLabel = element("span", { class: "action-label" });
  private readonly collect = button("action", () => this.onCollect(), this.collectIcon, this.collectLabel);
  private readonly stopLabel = element("span", { class: "action-label" });
  private readonly stop = button("action stop", () => this.onStop(), icon("stop"), this.stopLabel);
  private readonly again = button(
    "action",
    () => this.run && this.actions.runAgain(this.run),
    icon("again"),
    element("span", { class: "action-label" }, "Run Again"),
  );
  private readonly status = element("span", { class: "run-status", role: "status" });
  private readonly detail = element("span", { class: "run-detail" });
  private readonly build = button(
    "run-build",
    () => this.run && this.actions.runAgain(this.run, { chooseBuild: true }),
  );
  private readonly totals = element("dl", { class: "totals" });
  private readonly notes = element("ul", { class: "notes", "aria-label": "Notes" });
  readonly element = element(
    "header",
    { class: "run-header" },
    element(
      "div",
      { class: "run-heading" },
      element("h1", {}, this.statusIcon, this.title),
      element("div", { class: "run-actions" }, this.picker, this.collect, this.stop, this.again),
    ),
    element("div", { class: "run-facts" }, this.status, this.detail, this.build),
    this.totals,
    this.notes,
  );
  private run: RunInfo | undefined;
  /** The run that was asked to stop: asking again kills it. */
  private stopping: string | undefined;
  private shownNotes = "";

  constructor(
    private readonly abilities: Abilities,
    private readonly actions: RunActions,
  ) {
    this.again.title = "Build and profile this test again";
    this.picker.addEventListener("change", () => actions.select(this.picker.value));
  }

  /** `problem` is what went wrong with the user's last action. */
  show(run: RunInfo, runs: RunInfo[], metric: string | undefined, problem: Note | undefined): void {
    this.run = run;
    this.showHeading(run, runs);
    this.showControls(run);
    this.showCollection(run);
    this.showFacts(run);
    this.showTotals(run, metric);
    const isCutOffUnsaid = run.state === "incomplete" && run.notes.every((note) => note.level !== "warning");
    this.showNotes([...(problem ? [problem] : []), ...(isCutOffUnsaid ? [cutOff] : []), ...run.notes]);
  }

  private onStop(): void {
    if (!this.run) return;
    this.stopping = this.run.run;
    this.showControls(this.run);
    this.actions.stop(this.run);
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
    setIcon(this.statusIcon, statusOf(run).icon);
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
    if (!isActive(run) && this.stopping === run.run) this.stopping = undefined;
    this.stop.hidden = !isActive(run) || !this.abilities.runsTests;
    this.again.hidden = !this.canRunAgain(run);
    const isStopping = this.stopping === run.run;
    setText(this.stopLabel, isStopping ? "Kill" : "Stop");
    this.stop.title = isStopping ? "End the program now" : "Stop, and keep the profile so far";
    // One button replaces the other, and the keyboard must not be left on the hidden one.
    if (hadFocus && document.hasFocus()) (isActive(run) ? this.stop : this.again).focus();
  }

  private canRunAgain(run: RunInfo): boolean {
    return this.abilities.runsTests && !isActive(run) && run.test !== undefined;
  }

  private showFacts(run: RunInfo): void {
    setText(this.status, statusOf(run).text);
    const details = [
      run.duration_ms ? formatDuration(run.duration_ms) : "",
      run.sample_bytes === undefined ? "" : `Estimated from a sample every ${formatValue(run.sample_bytes, "bytes")}`,
      collectionControl(run) === "start" ? "Not collecting" : "",
    ];
    setText(this.detail, details.filter(Boolean).join(" · "));
    this.build.hidden = !run.build;
    if (!run.build) return;
    this.build.disabled = !this.canRunAgain(run);
    setText(this.build, describeBuild(run.build));
    const hint = this.build.disabled ? "" : "\nClick to choose another build and run again.";
    this.build.title = `Built in ${printable(run.build.folder)}${hint}`;
  }

  private showTotals(run: RunInfo, metric: string | undefined): void {
    const certainty = certaintyOf(run);
    const entries = run.totals.map(({ name, label, total, unit, error_bound }) => {
      // A cut-off file may end before the run's first allocation.
      const isUnknown = run.state === "incomplete" && total === 0;
      const text = printable(formatMeasured(isUnknown ? undefined : total, unit, certainty));
      const title = unit === "bytes" && total > 0 ? `${formatCount(total)} bytes` : "";
      const attributes = { class: name === metric ? "is-chosen" : "" };
      const value = element("dd", { title }, text, ...(error_bound ? [" ", boundElement(error_bound, unit)] : []));
      return element("div", attributes, element("dt", {}, printable(label)), value);
    });
    this.totals.replaceChildren(...entries);
  }

  private showNotes(notes: Note[]): void {
    const content = JSON.stringify(notes);
    if (content === this.shownNotes) return;
    this.shownNotes = content;
    this.notes.replaceChildren(...notes.map(noteElement));
  }
}

function collectionControl(run: RunInfo): string | undefined {
  return run.controls?.find((control) => control === "start" || control === "stop");
}

function boundElement(bound: number, unit: string): HTMLElement {
  const amount = formatValue(bound, unit);
  return element("small", { title: `The true value may be up to ${amount} higher.` }, `+ up to ${amount}`);
}
