import type { Timeline } from "../../../protocol/generated/messages.js";
import type { Choices } from "../choices.js";
import { button, element } from "../dom.js";
import { printable } from "../text.js";

/** RSS dwarfs a test's heap on their common scale, and a fourth curve is one too many for a strip. */
const hiddenAtFirst = ["rss_bytes", "objects_change"];

/** One button for each curve, which shows or hides it. */
export class Legend {
  readonly element = element("div", { class: "timeline-legend", role: "group", "aria-label": "Curves" });
  private toggles = new Map<string, HTMLElement>();

  constructor(
    private readonly choices: Choices,
    private readonly onToggle: () => void,
  ) {}

  isShown(series: string): boolean {
    return this.choices.flag(`timeline.${series}`) ?? !hiddenAtFirst.includes(series);
  }

  show({ series }: Timeline): void {
    if (series.map(({ name }) => name).join() !== [...this.toggles.keys()].join()) {
      const toggleOf = (name: string, label: string, index: number) =>
        button(`legend-toggle swatch series-${index % 4}`, () => this.flip(name), printable(label));
      this.toggles = new Map(series.map(({ name, label }, index) => [name, toggleOf(name, label, index)]));
      this.element.replaceChildren(...this.toggles.values());
    }
    for (const [name, toggle] of this.toggles) toggle.ariaPressed = String(this.isShown(name));
  }

  private flip(series: string): void {
    this.choices.set(`timeline.${series}`, !this.isShown(series));
    this.onToggle();
  }
}
