import { element } from "./dom.js";

const smallestPercent = 15;

/** Two panes, one above the other, with a divider that the pointer or the arrow keys move. Either may be hidden. */
export function splitPanes(upper: HTMLElement, lower: HTMLElement): HTMLElement {
  const divider = element("div", {
    class: "split-divider",
    role: "separator",
    tabindex: "0",
    "aria-label": "Resize the panes",
    "aria-orientation": "horizontal",
  });
  const split = element("div", { class: "split" }, upper, divider, lower);
  let upperPercent = 0;
  const resize = (percent: number) => {
    upperPercent = Math.max(smallestPercent, Math.min(percent, 100 - smallestPercent));
    split.style.setProperty("--upper", `${upperPercent}%`);
    divider.ariaValueNow = String(Math.round(upperPercent));
  };
  resize(52);

  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const { top, height } = split.getBoundingClientRect();
    resize(((event.clientY - top) / height) * 100);
  });
  divider.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -5, ArrowDown: 5 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resize(upperPercent + step);
  });
  return split;
}
