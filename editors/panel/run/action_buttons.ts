import type { Action } from "../../../protocol/generated/messages.js";
import { button, element } from "../dom.js";
import { printable } from "../text.js";

/** A button for each thing that a run says it can be told to do, such as to collect its garbage. */
export class ActionButtons {
  readonly element: HTMLElement;
  private shown = "";

  constructor(
    className: string,
    private readonly onControl: (control: string) => void,
  ) {
    this.element = element("div", { class: className });
  }

  /** Equal actions keep their buttons, so that a click survives a live update. */
  show(actions: Action[]): void {
    if (JSON.stringify(actions) === this.shown) return;
    this.shown = JSON.stringify(actions);
    const buttons = actions.map(({ control, label, description }) => {
      const node = button("action", () => this.onControl(control), printable(label));
      node.title = printable(description);
      return node;
    });
    this.element.replaceChildren(...buttons);
  }
}
