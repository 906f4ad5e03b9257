import type { FunctionInfo } from "../../protocol/generated/messages.js";
import { button, element, setText } from "./dom.js";
import type { Host } from "./host.js";
import { icon } from "./icons.js";
import { fullLocation, printable, shortLocation } from "./text.js";

/** The foot of a view: the selected frame and what can be done with it, or else how to use the view. */
export class SelectionBar {
  private readonly name = element("span", { class: "selection-name" });
  private readonly location = element("span");
  private readonly open: HTMLButtonElement;
  readonly element: HTMLElement;
  private frame: FunctionInfo | undefined;

  constructor(
    host: Host,
    private readonly hint: string,
    ...actions: HTMLElement[]
  ) {
    const open = () => {
      if (this.frame?.source) host.openSource?.(this.frame.source, "focus");
    };
    this.open = button("action", open, icon("source"), this.location);
    this.element = element("div", { class: "selection-bar" }, this.name, ...actions, this.open);
    this.show(undefined);
  }

  show(frame: FunctionInfo | undefined): void {
    this.frame = frame;
    const name = frame ? printable(frame.full_name || frame.label) : this.hint;
    setText(this.name, name);
    this.name.title = name;
    this.name.classList.toggle("is-hint", !frame);
    this.open.hidden = !frame?.source;
    if (!frame?.source) return;
    setText(this.location, `Open ${shortLocation(frame.source)}`);
    this.open.title = fullLocation(frame.source);
  }
}
