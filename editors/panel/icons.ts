// Line icons on a 16 × 16 grid. They are inline so that the panel needs no font or image file.

import { svgElement } from "./dom.js";

const circle = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";
const lens = "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5zM10.5 10.5L14 14";
const brackets = "M3.5 2.5h-2v11h2M12.5 2.5h2v11h-2";

const paths = {
  advice: "M6 12.25h4M6.75 14.25h2.5M6 10.25c0-1.5-2-2.25-2-4.5a4 4 0 0 1 8 0c0 2.25-2 3-2 4.5z",
  again: "M13.25 8a5.25 5.25 0 1 1-1.75-3.9M12 1.5v3H9",
  back: "M13.5 8h-11M6.5 4l-4 4l4 4",
  busy: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
  chevron: "M6 4l4 4l-4 4",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  columns: "M2 3h12v10H2zM6 3v10M10 3v10",
  compare: "M2.5 13.5h11M4 13.5v-4h2.5v4M9.5 13.5v-10H12v10",
  details: "M2 2.5h12v11H2zM2 9h12",
  error: `${circle}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,
  filter: "M2 3h12L9.5 8.5V13l-3-1.5v-3z",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  flame: "M1.5 13.5h13v-3h-13zM1.5 10.5v-3h9v3M1.5 7.5v-3h5v3",
  function: "M8 2l5.25 3v6L8 14l-5.25-3V5zM2.75 5L8 8l5.25-3M8 8v6",
  history: `${circle}M8 4.5V8l2.5 1.75`,
  hot: "M8.25 1.75c.25 3 4.25 4.25 4.25 8a4.5 4.5 0 0 1-9 0c0-1.5.75-2.75 1.75-3.5c.25 1 .75 1.75 1.5 2C6.25 5.75 6.75 3.25 8.25 1.75z",
  info: `${circle}M8 7.25v4M8 4.75v.5`,
  module: "M2 3h12v3H2zM3 6v7h10V6M6.5 8.5h3",
  passed: `${circle}M5.25 8.25l2 2l3.5-4.25`,
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pin: "M5.5 2h5M6.25 2v4.25L4 9.5h8L9.75 6.25V2M8 9.5V14",
  play: "M4.5 3l8 5l-8 5z",
  process: "M2 3h12v10H2zM4.5 6.25L6.5 8l-2 1.75M8.25 10h3",
  ranking: "M2.5 4h11M2.5 8h7M2.5 12h3.5",
  record: `${circle}M8 6a2 2 0 1 0 0 4a2 2 0 0 0 0-4z`,
  reference: "M8 3.5h6v9H8V10M8 6V3.5M1.5 8H11M9.25 6.25L11 8L9.25 9.75",
  reference_array: `${brackets}M4.75 8h6.5M9 5.75L11.25 8L9 10.25`,
  search: lens,
  settings: "M2 5h7M12 5h2M2 11h2M7 11h7M9 3.5h3v3H9zM4 9.5h3v3H4z",
  source: "M5 4.5L1.5 8L5 11.5M11 4.5L14.5 8L11 11.5M9.25 3l-2.5 10",
  stop: "M3.5 3.5h9v9h-9z",
  stopped: `${circle}M6 6h4v4H6z`,
  value: "M3.5 3.5h9v9h-9zM6.75 6.75h2.5v2.5h-2.5z",
  value_array: `${brackets}M5.75 5.75h4.5v4.5h-4.5z`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.25M8 11.25v.5",
  watch:
    "M1.25 8C3 5 5.25 3.5 8 3.5S13 5 14.75 8C13 11 10.75 12.5 8 12.5S3 11 1.25 8zM8 6a2 2 0 1 0 0 4a2 2 0 0 0 0-4z",
  zoom: `${lens}M5 7h4M7 5v4`,
  zoom_out: `${lens}M5 7h4`,
};

export type IconName = keyof typeof paths;

export function icon(name: IconName): SVGElement {
  const attributes = { viewBox: "0 0 16 16", class: `icon icon-${name}`, "aria-hidden": "true" };
  return svgElement("svg", attributes, svgElement("path", { d: paths[name] }));
}

/** Makes `name` the only content of `holder`, without restarting the animation of an icon that is already there. */
export function setIcon(holder: HTMLElement, name: IconName): void {
  if (!holder.querySelector(`.icon-${name}`)) holder.replaceChildren(icon(name));
}
