// Draws the rows of a flame graph that are in view.

import type { FlameNode } from "../../../protocol/generated/messages.js";
import { formatTrend, type Trend, trendOf } from "../change.js";
import { fitLabel, labelOf } from "./labels.js";
import { type Block, type FlameLayout, isFold } from "./layout.js";

export const rowHeight = 22;
const textInset = 6;
const shades = 4;

export interface Scene {
  layout: FlameLayout;
  /** In CSS pixels. */
  width: number;
  height: number;
  /** How far the view is scrolled up from the root. */
  scrolled: number;
  hovered: Block | undefined;
  valueOf: (block: Block) => string;
}

interface Palette {
  font: string;
  color: (name: string) => string;
}

export function paintFlame(canvas: HTMLCanvasElement, scene: Scene): void {
  const scale = window.devicePixelRatio;
  // Setting the size also clears the canvas.
  canvas.width = Math.round(scene.width * scale);
  canvas.height = Math.round(scene.height * scale);
  canvas.style.width = `${canvas.width / scale}px`;
  canvas.style.height = `${canvas.height / scale}px`;
  const context = canvas.getContext("2d");
  if (!context) return;
  const palette = readPalette(canvas);
  context.scale(scale, scale);
  context.textBaseline = "middle";
  context.font = palette.font;
  const firstRow = Math.max(0, Math.floor(scene.scrolled / rowHeight));
  const endRow = Math.ceil((scene.scrolled + scene.height) / rowHeight);
  for (const block of scene.layout.rows.slice(firstRow, endRow).flat()) paintBlock(context, palette, scene, block);
}

function readPalette(canvas: HTMLElement): Palette {
  const style = getComputedStyle(canvas);
  const colors = new Map<string, string>();
  return {
    font: `${style.fontSize} ${style.fontFamily}`,
    color(name) {
      const color = colors.get(name) ?? style.getPropertyValue(`--flame-${name}`).trim();
      colors.set(name, color);
      return color;
    },
  };
}

type Kind = "match" | "muted" | "user" | "library" | Trend;

/** Names a pair of `--flame-*` colours in styles/theme.css. */
function kindOf(block: Block, layout: FlameLayout): Kind {
  const { node } = block;
  if (node.is_match) return "match";
  const isSearching = layout.flame.matched !== undefined;
  const isBelowZoom = block.row < (layout.zoomed?.row ?? 0);
  if (isSearching || isBelowZoom || !block.parent || node.is_remainder || isFold(block)) return "muted";
  if (layout.showsChange) return trendOf(node);
  return node.is_user ? "user" : "library";
}

function fillOf(kind: Kind, node: FlameNode): string {
  if (kind === "user" || kind === "library") return `${kind}-${shadeOf(node.name)}`;
  if (kind !== "grew" && kind !== "shrank") return kind;
  const percent = Math.abs(node.change_percent ?? 0);
  return `${kind}-${percent < 10 ? 1 : percent < 50 ? 2 : 3}`;
}

/** A function keeps its shade wherever it appears, and from one update to the next. */
function shadeOf(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 31 + name.charCodeAt(index)) % 65521;
  return (hash % shades) + 1;
}

function paintBlock(context: CanvasRenderingContext2D, palette: Palette, scene: Scene, block: Block): void {
  // Edges on whole device pixels stay sharp at any zoom level.
  const scale = window.devicePixelRatio;
  const snap = (position: number) => Math.round(position * scale) / scale;
  const gap = Math.max(1 / scale, snap(1));
  const { node } = block;
  const left = snap(node.start * scene.width);
  const width = Math.max(1 / scale, snap((node.start + node.width) * scene.width) - left - gap);
  const bottom = scene.height + scene.scrolled - block.row * rowHeight;
  const top = snap(bottom - rowHeight);
  const height = snap(bottom) - top - gap;

  const kind = kindOf(block, scene.layout);
  context.beginPath();
  context.roundRect(left, top, width, height, width > 6 ? 2 : 0);
  context.fillStyle = palette.color(fillOf(kind, node));
  context.fill();
  if (block === scene.hovered) {
    context.fillStyle = palette.color("hover");
    context.fill();
  }
  context.strokeStyle = palette.color("outline");
  context.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);

  const room = width - 2 * textInset;
  if (room < 12) return;
  const measure = (text: string) => context.measureText(text).width;
  const label = isFold(block) ? `▸ ${labelOf(block)}` : labelOf(block);
  const text = fitLabel(label, room, measure);
  const middle = snap(top + height / 2 + 0.5);
  context.fillStyle = palette.color(`${kind}-text`);
  context.fillText(text, left + textInset, middle);

  // With little room the change goes last, since it must not be told by colour alone.
  const trend = formatTrend(node);
  const fits = (each: string) => measure(text) + measure(each) + 2 * textInset <= room;
  const value = [`${scene.valueOf(block)}  ${trend}`.trim(), trend].find(fits);
  if (text !== label || isFold(block) || !value) return;
  context.globalAlpha = Number(palette.color("value-opacity"));
  context.fillText(value, left + width - textInset - measure(value), middle);
  context.globalAlpha = 1;
}
