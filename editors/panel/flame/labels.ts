// The text on a block.

import { printable } from "../text.js";
import { type Block, isFold } from "./layout.js";

export function labelOf(block: Block): string {
  return isFold(block) ? `${block.keys.length} framework frames` : printable(block.node.label);
}

/** Shortens a name to `room`. Its scopes go first, since the last part says most. Empty if nothing useful fits. */
export function fitLabel(label: string, room: number, measure: (text: string) => number): string {
  let text = label;
  while (measure(text) > room) {
    const scopeEnd = text.indexOf("::");
    if (scopeEnd < 0) return truncate(text, room, measure);
    text = text.slice(scopeEnd + 2);
  }
  return text;
}

function truncate(text: string, room: number, measure: (text: string) => number): string {
  const cut = (length: number) => `${text.slice(0, length).replace(/\p{Surrogate}$/u, "")}…`;
  let fits = 0;
  let tooLong = text.length;
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (measure(cut(middle)) <= room) fits = middle;
    else tooLong = middle;
  }
  return fits < 2 ? "" : cut(fits);
}
