import type { Timeline } from "../../../protocol/generated/messages.js";
import type { Choices } from "../choices.js";
import { button, element } from "../dom.js";
import { printable } from "../text.js";
import { barsName } from "./collection_bars.js";

const paletteSize = 8;
const usualCurves = ["live_bytes", "live_objects", "objects_change", "rss_bytes"];

/** Which of the theme's `--series-N` a curve has. */
export function paletteIndex(curve: number): number {
  return curve % paletteSize;
}

/** One button for each curve and one for the collections' bars, which shows or hides it. */
export class Legend {
  readonly element = element("div", { class: "timeline-legend", role: "group", "aria-label": "Curves" });
  private hiddenAtFirst = new Set<string>();
  private toggles = new Map<string, HTMLElement>();
  private madeFor = "";

  constructor(
    private readonly choices: Choices,
    private readonly onToggle: () => void,
  ) {}

  isShown(series: string): boolean {
    return this.choices.flag(`timeline.${series}`) ?? !this.hiddenAtFirst.has(series);
  }

  show({ series, collections }: Timeline): void {
    // A fourth curve is one too many for a strip. RSS dwarfs a test's heap, but not a runtime's own curves.
    const hasOwnCurves = series.some(({ name }) => !usualCurves.includes(name));
    const isMinor = (name: string) => name === "objects_change" || (name === "rss_bytes" && !hasOwnCurves);
    this.hiddenAtFirst = new Set(series.flatMap(({ name, is_hidden }) => ((is_hidden ?? isMinor(name)) ? name : [])));
    const entries = series.map(({ name, label }, index) => ({ name, label, style: `series-${paletteIndex(index)}` }));
    if (collections) entries.push({ name: barsName, label: "Collections", style: "series-bars" });
    if (JSON.stringify(entries) !== this.madeFor) {
      this.madeFor = JSON.stringify(entries);
      const toggleOf = (name: string, label: string, style: string) =>
        button(`legend-toggle swatch ${style}`, () => this.flip(name), printable(label));
      this.toggles = new Map(entries.map(({ name, label, style }) => [name, toggleOf(name, label, style)]));
      this.element.replaceChildren(...this.toggles.values());
    }
    for (const [name, toggle] of this.toggles) toggle.ariaPressed = String(this.isShown(name));
  }

  private flip(series: string): void {
    this.choices.set(`timeline.${series}`, !this.isShown(series));
    this.onToggle();
  }
}
