import { button, element, setText } from "./dom.js";
import { type IconName, setIcon } from "./icons.js";
import { messageOf, printableLines } from "./text.js";

/** Why there is nothing to draw. */
export interface Absence {
  icon: IconName;
  heading: string;
  /** The daemon's own words, which may quote a compiler. */
  cause?: string;
  advice?: string;
  /** A button that may put an end to it. */
  offer?: { label: string; act: () => void };
}

export function failureOf(error: unknown, retry: () => void): Absence {
  const offer = { label: "Try Again", act: retry };
  return { icon: "error", heading: "This could not be loaded", cause: messageOf(error), offer };
}

/** Stands in for the views. */
export class Placeholder {
  private readonly icon = element("div", { class: "placeholder-icon" });
  private readonly heading = element("h2");
  private readonly cause = element("p", { class: "placeholder-cause" });
  private readonly advice = element("p");
  private readonly offer = button("button", () => this.absence?.offer?.act());
  readonly element = element(
    "div",
    { class: "placeholder", role: "status" },
    element("div", { class: "placeholder-body" }, this.icon, this.heading, this.cause, this.advice, this.offer),
  );
  private absence: Absence | undefined;

  show(absence: Absence | undefined): void {
    this.absence = absence;
    this.element.hidden = !absence;
    if (!absence) return;
    setIcon(this.icon, absence.icon);
    setText(this.heading, absence.heading);
    setText(this.cause, printableLines(absence.cause ?? ""));
    setText(this.advice, printableLines(absence.advice ?? ""));
    this.offer.hidden = !absence.offer;
    setText(this.offer, absence.offer?.label ?? "");
  }
}
