// Which nodes of a tree the user opened or closed, by id. The daemon turns that into rows.

import type { Tree } from "../../../protocol/generated/messages.js";
import type { Row } from "./table_row.js";

export class Expansion {
  private readonly choices = new Map<string, { id: string[]; isExpanded: boolean }>();

  set(id: string[], isExpanded: boolean): void {
    this.choices.set(JSON.stringify(id), { id, isExpanded });
  }

  /** Opens the ancestors of a node. */
  openTo(id: string[]): void {
    for (let depth = 1; depth < id.length; depth++) this.set(id.slice(0, depth), true);
  }

  clear(): void {
    this.choices.clear();
  }

  get params(): { expanded: string[][]; collapsed: string[][] } {
    const ids = (isExpanded: boolean) =>
      [...this.choices.values()].filter((choice) => choice.isExpanded === isExpanded).map((choice) => choice.id);
    return { expanded: ids(true), collapsed: ids(false) };
  }
}

/** A page names only its first row's ancestors; each row's id follows from the depths. With `areStacks`, ids are call paths. */
export function identifyRows(tree: Tree, areStacks: boolean): Row[] {
  let id = tree.ancestors;
  return tree.rows.map((item) => {
    id = [...id.slice(0, item.depth), item.key];
    const isFunction = (item.kind ?? "function") === "function";
    return { id, item, subject: isFunction ? { frame: item, path: areStacks ? id : undefined } : undefined };
  });
}
