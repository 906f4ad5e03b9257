import { element, svgElement } from "../dom.js";

interface Point {
  x: number;
  y: number;
}

const margin = 16;
const scaleLimits = { least: 0.02, most: 4 };
/** A press that moves less than this many pixels is a click. */
const dragThreshold = 4;

/** A window onto a drawing, which the pointer drags and the wheel zooms. */
export class Viewport {
  private readonly content = svgElement("g");
  readonly element = element("div", { class: "graph-viewport" }, svgElement("svg", { role: "none" }, this.content));
  /** Where the drawing's origin is in the window. */
  private origin: Point = { x: 0, y: 0 };
  private size = { width: 0, height: 0 };
  scale = 1;

  /** `onClick` is not called at the end of a drag. */
  constructor(onClick: (event: MouseEvent) => void) {
    let grip: Point | undefined;
    let hasDragged = false;
    this.element.addEventListener("pointerdown", (event) => {
      grip = event.button === 0 ? { x: event.clientX, y: event.clientY } : undefined;
      hasDragged = false;
    });
    this.element.addEventListener("pointermove", (event) => {
      if (!grip || event.buttons === 0) return;
      const [right, down] = [event.clientX - grip.x, event.clientY - grip.y];
      if (!hasDragged && Math.hypot(right, down) < dragThreshold) return;
      hasDragged = true;
      this.element.setPointerCapture(event.pointerId);
      grip = { x: event.clientX, y: event.clientY };
      this.pan(right, down);
    });
    this.element.addEventListener("pointerup", () => (grip = undefined));
    this.element.addEventListener("click", (event) => hasDragged || onClick(event));
    this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
  }

  show(drawing: { element: SVGElement; width: number; height: number }): void {
    this.content.replaceChildren(drawing.element);
    this.size = { width: Math.max(1, drawing.width), height: Math.max(1, drawing.height) };
  }

  fit(): void {
    const { clientWidth, clientHeight } = this.element;
    const { width, height } = this.size;
    const scale = Math.min(1, (clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height);
    this.centre({ x: width / 2, y: height / 2 }, Math.max(scale, scaleLimits.least));
  }

  /** Brings a point of the drawing as near to the middle as leaves no needless blank at an edge. */
  centre({ x, y }: Point, scale = this.scale): void {
    const place = (room: number, extent: number, at: number) =>
      extent + 2 * margin <= room
        ? (room - extent) / 2
        : Math.min(margin, Math.max(room - extent - margin, room / 2 - at));
    this.scale = scale;
    this.origin = {
      x: place(this.element.clientWidth, this.size.width * scale, x * scale),
      y: place(this.element.clientHeight, this.size.height * scale, y * scale),
    };
    this.pan(0, 0);
  }

  holds(node: Element): boolean {
    const [inner, outer] = [node.getBoundingClientRect(), this.element.getBoundingClientRect()];
    return (
      inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom
    );
  }

  pan(right: number, down: number): void {
    this.origin = { x: this.origin.x + right, y: this.origin.y + down };
    this.content.setAttribute("transform", `translate(${this.origin.x} ${this.origin.y}) scale(${this.scale})`);
  }

  /** `fixed` is the point of the window that stays where it is. */
  zoom(factor: number, fixed: Point = { x: this.element.clientWidth / 2, y: this.element.clientHeight / 2 }): void {
    const scale = Math.max(scaleLimits.least, Math.min(this.scale * factor, scaleLimits.most));
    const shrinkage = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((fixed.x - this.origin.x) * shrinkage, (fixed.y - this.origin.y) * shrinkage);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    this.zoom(Math.exp(-event.deltaY / 500), { x: event.clientX - left, y: event.clientY - top });
  }
}
