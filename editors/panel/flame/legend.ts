import { element } from "../dom.js";
import type { FlameLayout } from "./layout.js";

const plain = { user: "Your code", library: "Libraries" };
const compared = { new: "New", grew: "Grew", same: "Same", shrank: "Shrank", gone: "Gone" };

/** What the blocks' colours mean. */
export function legendEntries({ hasBaseline, showsChange }: FlameLayout): HTMLElement[] {
  const entries = Object.entries(showsChange ? compared : plain).map(([kind, text]) =>
    element("span", { class: `flame-swatch legend-${kind}` }, text),
  );
  return hasBaseline && !showsChange ? [element("span", {}, "No change from the baseline"), ...entries] : entries;
}
