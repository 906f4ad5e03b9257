import { element } from "./dom.js";

const smallestPercent = 15;

/**
 * Two panes, with a divider that the pointer or the arrow keys move. Either may be hidden. The style sheet says whether
 * the second is under the first or beside it.
 */
export function splitPanes(first: HTMLElement, second: HTMLElement): HTMLElement {
  const divider = element("div", {
    class: "split-divider",
    role: "separator",
    tabindex: "0",
    "aria-label": "Resize the panes",
  });
  const split = element("div", { class: "split" }, first, divider, second);
  let firstPercent = 0;
  const resize = (percent: number) => {
    firstPercent = Math.max(smallestPercent, Math.min(percent, 100 - smallestPercent));
    split.style.setProperty("--first", `${firstPercent}%`);
    divider.ariaValueNow = String(Math.round(firstPercent));
  };
  resize(52);
  const isSideBySide = () => getComputedStyle(split).flexDirection === "row";
  new ResizeObserver(() => (divider.ariaOrientation = isSideBySide() ? "vertical" : "horizontal")).observe(split);

  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = split.getBoundingClientRect();
    resize(100 * (isSideBySide() ? (event.clientX - left) / width : (event.clientY - top) / height));
  });
  divider.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -5, ArrowLeft: -5, ArrowDown: 5, ArrowRight: 5 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resize(firstPercent + step);
  });
  return split;
}
