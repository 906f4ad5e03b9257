import type { Note, Overrun, RunInfo, SourceLine } from "../../../protocol/generated/messages.js";
import { button, element } from "../dom.js";
import { icon } from "../icons.js";
import { noteElement } from "../note.js";
import { fullLocation, printable, printableLines, shortLocation } from "../text.js";

const cutOff: Note = {
  level: "warning",
  cause: "This run's file was cut off, so the profile holds only the part before the cut.",
  next_step: "Run it again for the whole profile.",
};

/** What there is to say besides the run's own notes. */
export interface Remarks {
  /** What went wrong with the user's last action. */
  problem: Note | undefined;
  /** Why the latest re-run has no profile. */
  failure: Note | undefined;
  baselineNotes: Note[];
}

/** The list under the totals, with what most needs the user first. */
export class RunNotes {
  readonly element = element("ul", { class: "notes", "aria-label": "Notes" });
  private shown = "";

  constructor(private readonly openSetting: ((setting: SourceLine) => void) | undefined) {}

  show(run: RunInfo, { problem, failure, baselineNotes }: Remarks): void {
    const isCutOffUnsaid = run.state === "incomplete" && run.notes.every((note) => note.level !== "warning");
    const notes = [...(isCutOffUnsaid ? [cutOff] : []), ...baselineNotes, ...run.notes];
    const content = JSON.stringify([problem, failure, run.overruns, notes]);
    if (content === this.shown) return;
    this.shown = content;
    this.element.replaceChildren(
      ...(problem ? [noteElement(problem)] : []),
      ...(failure ? [failureElement(failure)] : []),
      ...(run.overruns ?? []).map((overrun) => this.overrunElement(overrun)),
      ...notes.map(noteElement),
    );
  }

  private overrunElement({ text, setting }: Overrun): HTMLElement {
    const body = element("div", {}, element("b", {}, "Over budget. "), printable(text), " ");
    if (setting) {
      const link = button("link", () => this.openSetting?.(setting), shortLocation(setting));
      link.title = fullLocation(setting);
      body.append(this.openSetting ? link : shortLocation(setting));
    }
    return errorElement(body);
  }
}

function failureElement({ cause, next_step }: Note): HTMLElement {
  return errorElement(
    element(
      "div",
      {},
      element("b", {}, "The last re-run failed, so this is an earlier profile."),
      element("div", { class: "note-output" }, printableLines(cause)),
      element("span", { class: "note-next-step" }, printableLines(next_step)),
    ),
  );
}

function errorElement(body: HTMLElement): HTMLElement {
  return element("li", { class: "note note-error" }, icon("error"), body);
}
