import type { Note } from "../../protocol/generated/messages.js";
import { element } from "./dom.js";
import { icon } from "./icons.js";
import { printableLines } from "./text.js";

/** An item for a list of the class `notes`. */
export function noteElement({ level, cause, next_step }: Note): HTMLElement {
  const kind = level === "info" ? "info" : "warning";
  const nextStep = element("span", { class: "note-next-step" }, printableLines(next_step));
  // Nothing has to be done about mere information, so its next step waits to be asked for.
  const text =
    kind === "info" && next_step
      ? element("details", {}, element("summary", {}, printableLines(cause)), nextStep)
      : element("div", {}, printableLines(cause), " ", nextStep);
  return element("li", { class: `note note-${kind}` }, icon(kind), text);
}
