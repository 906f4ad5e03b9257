import { actionButton } from "./controls.js";
import { button, element, setText } from "./dom.js";
import { icon } from "./icons.js";
import { fullLocation, printable, shortLocation } from "./text.js";
import type { Subject, View } from "./view.js";

export interface SelectionActions {
  open: () => void;
  narrow: () => void;
  toggleDetails: () => void;
}

export interface SelectionState {
  subject: Subject | undefined;
  canOpen: boolean;
  canNarrow: boolean;
  details: "open" | "closed" | "none";
}

/** The foot of the panel: what is selected and what can be done with it, or else how to use the view. */
export class SelectionBar {
  private readonly name = element("span", { class: "selection-name" });
  private readonly viewAction = element("span", { class: "selection-own" });
  private readonly location = element("span", { class: "action-label" });
  private readonly open: HTMLButtonElement;
  private readonly narrow: HTMLButtonElement;
  private readonly details: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(actions: SelectionActions) {
    this.open = button("action selection-open", actions.open, icon("source"), this.location);
    this.narrow = actionButton("filter", "Focus", actions.narrow);
    this.details = actionButton("details", "Details", actions.toggleDetails, "Show or hide the details (D)");
    const parts = [this.name, this.viewAction, this.narrow, this.open, this.details];
    this.element = element("footer", { class: "selection-bar" }, ...parts);
  }

  show(view: View, { subject, canOpen, canNarrow, details }: SelectionState): void {
    const name = subject ? printable(nameOf(subject)) : view.hint;
    setText(this.name, name);
    this.name.title = name;
    this.name.classList.toggle("is-hint", !subject);
    const own = view.selectionAction;
    if (own?.parentNode !== this.viewAction) this.viewAction.replaceChildren(...(own ? [own] : []));
    this.narrow.hidden = !subject || !canNarrow;
    this.narrow.title = `Narrow every view to ${subject?.type ? "this type" : "the stacks that hold this function"}`;
    this.details.hidden = details === "none";
    this.details.ariaExpanded = String(details === "open");
    const source = subject?.frame?.source;
    this.open.hidden = !source || !canOpen;
    if (!source) return;
    setText(this.location, `Open ${shortLocation(source)}`);
    this.open.title = fullLocation(source);
  }
}

function nameOf({ frame, type }: Subject): string {
  return frame ? frame.full_name || frame.label : type.name;
}
