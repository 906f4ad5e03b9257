import type { Timeline } from "../../../protocol/generated/messages.js";
import type { Choices } from "../choices.js";
import { button, element, setText } from "../dom.js";
import { type Certainty, formatMeasured } from "../figures.js";
import { printable } from "../text.js";

/** RSS dwarfs a test's heap on their common scale, and a fourth curve is one too many for a strip. */
const hiddenAtFirst = ["rss_bytes", "objects_change"];

/** One button for each curve: it shows or hides it, and gives its value at the cursor. */
export class Legend {
  readonly element = element("div", { class: "timeline-legend", role: "group", "aria-label": "Curves" });
  private readonly entries = new Map<string, { toggle: HTMLElement; value: HTMLElement }>();

  constructor(
    private readonly choices: Choices,
    private readonly onToggle: () => void,
  ) {}

  isShown(series: string): boolean {
    return this.choices.flag(`timeline.${series}`) ?? !hiddenAtFirst.includes(series);
  }

  show({ series, times_ms }: Timeline, cursorMs: number | undefined, certainty: Certainty): void {
    if (series.map(({ name }) => name).join() !== [...this.entries.keys()].join()) {
      this.entries.clear();
      this.element.replaceChildren(...series.map(({ name, label }, index) => this.add(name, label, index)));
    }
    const point = cursorMs === undefined ? -1 : times_ms.findLastIndex((time) => time <= cursorMs);
    for (const { name, unit, values } of series) {
      const entry = this.entries.get(name);
      if (!entry) continue;
      entry.toggle.ariaPressed = String(this.isShown(name));
      // The system counts RSS, whatever the agent samples or misses.
      const text = formatMeasured(values[point], unit, name === "rss_bytes" ? "exact" : certainty);
      setText(entry.value, point >= 0 && this.isShown(name) ? text : "");
    }
  }

  private add(name: string, label: string, index: number): HTMLElement {
    const value = element("span", { class: "legend-value" });
    const flip = () => {
      this.choices.set(`timeline.${name}`, !this.isShown(name));
      this.onToggle();
    };
    const toggle = button(`legend-toggle series-${index % 4}`, flip, printable(label), " ", value);
    this.entries.set(name, { toggle, value });
    return toggle;
  }
}
