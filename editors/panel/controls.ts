// The small controls that several views use.

import { button, element } from "./dom.js";
import { icon, type IconName } from "./icons.js";

/** A narrow panel shows the icon alone, so the label is the tooltip too unless there is more to say. */
export function actionButton(name: IconName, label: string, onClick: () => void, tooltip = label): HTMLButtonElement {
  const node = button("action", onClick, icon(name), element("span", { class: "action-label" }, label));
  node.title = tooltip;
  return node;
}

export function iconButton(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
  const node = button("action icon-only", onClick, icon(name));
  node.title = node.ariaLabel = label;
  return node;
}

export class Checkbox {
  private readonly input = element("input", { type: "checkbox" });
  readonly element: HTMLElement;

  constructor(label: string, tooltip: string, onChange: (isChecked: boolean) => void) {
    this.element = element("label", { class: "checkbox", title: tooltip }, this.input, label);
    this.input.addEventListener("change", () => onChange(this.input.checked));
  }

  get isChecked(): boolean {
    return this.input.checked;
  }

  set isChecked(isChecked: boolean) {
    this.input.checked = isChecked;
  }
}

/** Makes `opener` show a card of controls under itself. `content` is asked for each time that it opens. */
export function attachMenu(opener: HTMLButtonElement, label: string, content: () => HTMLElement[]): HTMLElement {
  const menu = element("div", { class: "menu", popover: "", role: "group", "aria-label": label });
  opener.popoverTargetElement = menu;
  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    menu.replaceChildren(...content());
    const { top, bottom, right } = opener.getBoundingClientRect();
    const opensUpwards = top > window.innerHeight * 0.6;
    menu.style.top = opensUpwards ? "auto" : `${bottom + 2}px`;
    menu.style.bottom = opensUpwards ? `${window.innerHeight - top + 2}px` : "auto";
    menu.style.right = `${Math.max(4, window.innerWidth - right)}px`;
  });
  return menu;
}

/** Runs the action of the key that was pressed, unless it is part of one of the editor's shortcuts. */
export function handleKey(event: KeyboardEvent, actions: Record<string, () => void>): void {
  const action = actions[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}
