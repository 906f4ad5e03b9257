// Line icons on a 16 × 16 grid. They are inline so that the panel needs no font or image file.

const circle = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";
const lens = "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5zM10.5 10.5L14 14";

const paths = {
  again: "M13.25 8a5.25 5.25 0 1 1-1.75-3.9M12 1.5v3H9",
  back: "M13.5 8h-11M6.5 4l-4 4l4 4",
  busy: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
  chevron: "M6 4l4 4l-4 4",
  error: `${circle}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,
  flame: "M1.5 13.5h13v-3h-13zM1.5 10.5v-3h9v3M1.5 7.5v-3h5v3",
  info: `${circle}M8 7.25v4M8 4.75v.5`,
  passed: `${circle}M5.25 8.25l2 2l3.5-4.25`,
  search: lens,
  source: "M5 4.5L1.5 8L5 11.5M11 4.5L14.5 8L11 11.5M9.25 3l-2.5 10",
  stop: "M3.5 3.5h9v9h-9z",
  stopped: `${circle}M6 6h4v4H6z`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.25M8 11.25v.5",
  zoom: `${lens}M5 7h4M7 5v4`,
};

export type IconName = keyof typeof paths;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", paths[name]);
  return svg;
}

/** Makes `name` the only content of `holder`, without restarting the animation of an icon that is already there. */
export function setIcon(holder: HTMLElement, name: IconName): void {
  if (!holder.querySelector(`.icon-${name}`)) holder.replaceChildren(icon(name));
}
