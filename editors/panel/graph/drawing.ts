// Lays a graph out with Graphviz and draws it.
//
// Graphviz is asked for coordinates and not for SVG: every element is made here, from numbers and text nodes, so no
// name can become markup, a link or a style, however the DOT was escaped.

import { instance, type Viz } from "@viz-js/viz";

import { svgElement } from "../dom.js";
import { printable } from "../text.js";

type Point = [number, number];

/** The operations of Graphviz's xdot format that a call graph uses. The style sheet chooses the colours. */
type Operation =
  | { op: "p" | "P" | "L" | "b" | "B"; points: Point[] }
  | { op: "e" | "E"; rect: [...Point, ...Point] }
  | { op: "F"; size: number }
  | { op: "T"; pt: Point; align: "l" | "c" | "r"; width: number; text: string }
  | { op: "c" | "C" | "S" | "t" };

interface Part {
  id?: string;
  class?: string;
  style?: string;
  penwidth?: string;
  _draw_?: Operation[];
  _hdraw_?: Operation[];
  _ldraw_?: Operation[];
}

interface Layout {
  bb?: string;
  objects?: (Part & { pos?: string })[];
  edges?: (Part & { tail: number; head: number })[];
}

export interface DrawnNode {
  element: SVGGElement;
  /** Its centre. */
  x: number;
  y: number;
  /** The calls from and to it. */
  edges: SVGGElement[];
}

export interface Drawing {
  element: SVGGElement;
  width: number;
  height: number;
  /** By their `id` in the DOT. */
  nodes: Map<string, DrawnNode>;
}

let graphviz: Promise<Viz> | undefined;

export async function draw(dot: string): Promise<Drawing> {
  const viz = await (graphviz ??= instance());
  // Graphviz copies most control characters into its JSON as they are.
  const {
    bb = "",
    objects = [],
    edges = [],
  } = viz.renderJSON(
    dot
      .split(/[\r\n\t]/)
      .map(printable)
      .join("\n"),
  ) as Layout;
  const [, , width = 0, height = 0] = bb.split(",").map(Number);
  const drawnEdges = edges.map((edge) => ({ ...edge, element: drawPart(edge, "edge", height) }));
  const nodes = new Map<string, DrawnNode>();
  objects.forEach((node, index) => {
    if (node.pos === undefined) return;
    const [x = 0, y = 0] = node.pos.split(",").map(Number);
    const own = drawnEdges.filter(({ head, tail }) => head === index || tail === index).map(({ element }) => element);
    nodes.set(node.id ?? `#${index}`, { element: drawPart(node, "node", height), x, y: height - y, edges: own });
  });
  const parts = [...drawnEdges, ...nodes.values()].map(({ element }) => element);
  return { element: svgElement("g", {}, ...parts), width, height, nodes };
}

function drawPart(part: Part, kind: "node" | "edge", height: number): SVGGElement {
  const words = `${part.class ?? ""} ${part.style ?? ""}`.split(/[ ,]/);
  const classes = words.filter((word) => /^(heat\d|user|dashed|dotted)$/.test(word));
  const group = svgElement("g", { class: [kind, ...classes].join(" "), "stroke-width": Number(part.penwidth ?? 1) });
  const list = (points: Point[]) => points.map(([x, y]) => `${x},${height - y}`);
  let fontSize = 14;
  for (const operation of [...(part._draw_ ?? []), ...(part._hdraw_ ?? []), ...(part._ldraw_ ?? [])]) {
    switch (operation.op) {
      case "p":
      case "P":
        group.append(svgElement("polygon", { points: list(operation.points).join(" ") }));
        break;
      case "L":
      case "b":
      case "B": {
        const [first, ...rest] = list(operation.points);
        group.append(svgElement("path", { d: `M${first ?? ""}${operation.op === "L" ? "L" : "C"}${rest.join(" ")}` }));
        break;
      }
      case "e":
      case "E": {
        const [cx, y, rx, ry] = operation.rect;
        group.append(svgElement("ellipse", { cx, cy: height - y, rx, ry }));
        break;
      }
      case "F":
        fontSize = operation.size;
        break;
      case "T": {
        const { pt, align, width, text } = operation;
        const place = { x: pt[0], y: height - pt[1], "text-anchor": { l: "start", c: "middle", r: "end" }[align] };
        // The layout only estimates the font's widths, so the text is held to what it left room for.
        const size = { "font-size": fontSize, textLength: width, lengthAdjust: "spacingAndGlyphs" };
        // xdot doubles each backslash.
        group.append(svgElement("text", { ...place, ...size }, printable(text.replaceAll("\\\\", "\\"))));
        break;
      }
      default:
        break;
    }
  }
  return group;
}
