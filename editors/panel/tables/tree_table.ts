import type { Tree, TreeParams } from "../../../protocol/generated/messages.js";
import { isSameTest, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { needsBaseline, treeColumns } from "./columns.js";
import { nextOrder, type Order } from "./table_header.js";
import { branchOf, type Row } from "./table_row.js";
import { Expansion, identifyRows } from "./tree_state.js";
import { VirtualTable } from "./virtual_table.js";

export type TreeMethod = "heaplight/tree" | "heaplight/callers" | "heaplight/callees" | "heaplight/functions";

/** Which tree to show, and how. */
export interface TreeShape extends Pick<
  TreeParams,
  "invert" | "fold_recursion" | "hide_below_percent" | "show_hot_path"
> {
  method: TreeMethod;
  /** The key of its root, for the methods that take one. */
  function?: string;
}

const largestFirst: Order = { sort: "total", ascending: false };

/** One of the daemon's trees: the call tree, the functions by module, back traces or merged callees. */
export class TreeTable {
  readonly element: HTMLElement;
  private readonly table: VirtualTable;
  private readonly loader: ViewLoader<TreeMethod>;
  private readonly expansion = new Expansion();
  private shown: { input: ViewInput; shape: TreeShape } | undefined;
  private order: Order | undefined;
  private isNewTree = true;
  /** The node whose hot path is held open, until the user opens or closes one. */
  private hotFrom: string[] | undefined;
  private isHotEndWanted = false;

  constructor(context: ViewContext, label: string, noun = "Function") {
    this.loader = new ViewLoader(context.host, (tree, params) => this.onTree(tree, params), context.onError);
    this.table = new VirtualTable(context, {
      label,
      noun,
      role: "treegrid",
      columns: treeColumns,
      onScroll: () => this.load(),
      onToggle: (row) => this.toggle(row),
      onSort: context.abilities.sets("sort")
        ? (column) => this.sortBy(nextOrder(this.order ?? largestFirst, column))
        : undefined,
    });
    this.table.header.showOrder(largestFirst);
    this.element = this.table.element;
  }

  show(input: ViewInput, shape: TreeShape): void {
    const before = this.shown;
    this.shown = { input, shape };
    if (!before || !isSameTest(before.input, input) || identityOf(before) !== identityOf(this.shown)) {
      this.expansion.clear();
      this.hotFrom = undefined;
      this.table.clearSelection();
      this.table.scrollToTop();
      this.isNewTree = true;
    }
    if (needsBaseline(this.order?.sort) && !input.query.baseline) this.sortBy(largestFirst);
    else this.load();
  }

  enter(): void {
    this.table.focus();
  }

  announceSelection(): void {
    this.table.announceSelection();
  }

  /** Opens the hot path from the selected node, or else from the top, and selects its end. */
  expandHotPath(): void {
    this.hotFrom = this.table.selectedId ?? [];
    this.isHotEndWanted = true;
    this.loader.reset();
    this.load();
    this.table.focus();
  }

  private sortBy(order: Order): void {
    this.order = order;
    this.table.header.showOrder(order);
    this.load();
  }

  private toggle(row: Row): void {
    const branch = branchOf(row);
    if (!branch?.has_children) return;
    this.hotFrom = undefined;
    this.expansion.set(row.id, !branch.is_expanded);
    this.load();
  }

  private load(): void {
    // A hidden table is resized too, and its run may be one that the daemon no longer has.
    if (!this.shown || !this.table.isOnScreen) return;
    const { run, query } = this.shown.input;
    const { method, ...shape } = this.shown.shape;
    const state = { ...this.table.range, ...this.expansion.params, ...this.order, expand_hot_path: this.hotFrom };
    this.loader.load(method, { run: run.run, query, ...shape, ...state }, run.revision);
  }

  private onTree(tree: Tree, params: TreeParams): void {
    if (!this.shown) return;
    const { input, shape } = this.shown;
    const isCallTree = shape.method === "heaplight/tree" && !shape.invert;
    const rows = identifyRows(tree, isCallTree && !shape.fold_recursion);
    this.table.show({ offset: params.offset ?? 0, rows, rowCount: tree.row_count }, input);
    if (this.isNewTree && isCallTree) {
      // The framework's frames come first, and would push what the user is after out of view.
      const isFiltered = params.query?.filter !== undefined;
      const start = tree.rows.findIndex((row) => (isFiltered ? row.is_match : row.is_user && row.name !== "main"));
      this.table.startAt(start);
    }
    this.isNewTree = false;
    if (this.isHotEndWanted && params.expand_hot_path) {
      this.isHotEndWanted = false;
      this.expansion.openTo(tree.hot_path ?? []);
      if (tree.hot_row !== undefined) this.table.moveTo(tree.hot_row);
    }
  }
}

/** Node ids mean the same for as long as this does. */
function identityOf({ input: { query }, shape }: { input: ViewInput; shape: TreeShape }): string {
  const frames = [query.filter, query.type, query.just_my_code, query.show_native_code];
  return JSON.stringify([shape.method, shape.function, shape.invert, shape.fold_recursion, frames]);
}
