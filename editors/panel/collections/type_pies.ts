import type { CollectionTypes, TypeSlice } from "../../../protocol/generated/messages.js";
import { element } from "../dom.js";
import { type Certainty, formatCount, formatMeasured } from "../figures.js";
import { Pie } from "./pie.js";

/** The theme's `--series-N`, with those that look least alike first. */
const palette = [0, 1, 3, 2, 4, 5, 8, 6, 9, 10];
const grey = 7;

/** What one collection freed and what survived it, by type. */
export class TypePies {
  private readonly collected: Pie;
  private readonly survived: Pie;
  readonly element: HTMLElement;
  private colours = new Map<string, number>();
  private shown = "";

  constructor(onChoose: (name: string) => void) {
    const onPoint = (name: string | undefined) => [this.collected, this.survived].forEach((pie) => pie.pointAt(name));
    this.collected = new Pie({ onPoint, onChoose });
    this.survived = new Pie({ onPoint, onChoose });
    this.element = element("div", { class: "pies", hidden: "" }, this.collected.element, this.survived.element);
  }

  /** Equal types keep their elements, so that a click or the focus survives a live update. */
  show(types: CollectionTypes | undefined, certainty: Certainty): void {
    this.element.hidden = !types;
    const wanted = JSON.stringify([types, certainty]);
    if (!types || wanted === this.shown) return;
    this.shown = wanted;
    this.chooseColours([...types.collected, ...types.survived]);
    const style = {
      colourOf: ({ name }: TypeSlice) => `var(--series-${this.colours.get(name) ?? grey})`,
      amountOf: (value: number) => formatMeasured(value, types.unit, certainty),
    };
    this.collected.show(`Collected by No. ${formatCount(types.number)}`, types.collected, style);
    this.survived.show(`Survived No. ${formatCount(types.number)}`, types.survived, style);
  }

  /** A type has one colour in both pies, and keeps it from one collection to the next. */
  private chooseColours(slices: TypeSlice[]): void {
    const names = new Set(slices.flatMap(({ name }) => name || []));
    this.colours = new Map([...this.colours].filter(([name]) => names.has(name)));
    const free = palette.filter((colour) => ![...this.colours.values()].includes(colour));
    for (const name of names) if (!this.colours.has(name)) this.colours.set(name, free.shift() ?? grey);
  }
}
