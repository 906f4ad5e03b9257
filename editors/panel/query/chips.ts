import type { Query } from "../../../protocol/generated/messages.js";
import { iconButton } from "../controls.js";
import { element, setText } from "../dom.js";
import { formatTimeRange } from "../figures.js";
import { printable } from "../text.js";
import { heeds, type View } from "../view.js";
import { rangeStart } from "./baseline_choice.js";
import type { QueryState } from "./query_state.js";

type Part = "range" | "type" | "within";

const titles: Record<Part, string> = { range: "Time", type: "Type", within: "Function" };

/** Says what narrows the views, so that no figure is mistaken for the whole, and removes it again. */
export class Chips {
  private readonly remark = element("span", { class: "chips-remark" });
  private readonly chips = new Map<Part, { chip: HTMLElement; value: HTMLElement }>();
  readonly element = element("div", { class: "chips", role: "group", "aria-label": "Narrowed to" });

  /** `afterRemoval` gives the keyboard a new place, since a chip's button goes with it. */
  constructor(
    private readonly state: QueryState,
    afterRemoval: () => void,
  ) {
    for (const [part, title] of Object.entries(titles) as [Part, string][]) {
      const value = element("span", { class: "chip-value" });
      const remove = iconButton("close", `Remove the ${title.toLowerCase()} filter`, () => {
        state.narrow({ [part]: undefined });
        afterRemoval();
      });
      const chip = element("span", { class: "chip" }, element("span", { class: "chip-title" }, title), value, remove);
      this.chips.set(part, { chip, value });
      this.element.append(chip);
    }
    this.element.append(this.remark);
  }

  show(query: Query, view: View): void {
    const { range, type, within } = this.state.narrowing;
    const texts = {
      range: range && formatTimeRange(range.fromMs, range.toMs),
      type: type?.label,
      within: within?.label,
    };
    for (const [part, { chip, value }] of this.chips) {
      chip.hidden = texts[part] === undefined;
      setText(value, printable(texts[part] ?? ""));
      value.title = value.textContent;
    }
    this.element.hidden = (!range && !type && !within) || !heeds(view, "from_ms");
    setText(this.remark, range ? remarkOnRange(query) : "");
  }
}

function remarkOnRange({ metric, baseline }: Query): string {
  if (baseline === rangeStart) return "The end of the range is compared with its start.";
  if (baseline !== undefined) return "The baseline is that of a whole run.";
  if (metric === "peak_space") return "The peak is that of the whole run.";
  return metric?.startsWith("inuse_") ? "In use at the end of the range." : "";
}
