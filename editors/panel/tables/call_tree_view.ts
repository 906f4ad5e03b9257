import { element } from "../dom.js";
import { SelectionBar } from "../selection_bar.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { TreeTable } from "./tree_table.js";

export class CallTreeView implements View {
  readonly title = "Call Tree";
  readonly searchLabel = "Filter functions";
  readonly element: HTMLElement;
  private readonly tree: TreeTable;

  constructor(context: ViewContext) {
    const selectionBar = new SelectionBar(context.host, "Double-click a row, or press Enter, to open its source.");
    this.tree = new TreeTable(context, this.title, "heaplight/tree", (frame) => selectionBar.show(frame));
    this.element = element("div", { class: "view" }, this.tree.element, selectionBar.element);
  }

  show(input: ViewInput): void {
    this.tree.show(input);
  }

  enter(): void {
    this.tree.focus();
  }
}
