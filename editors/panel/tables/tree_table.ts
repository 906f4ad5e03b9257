import type { FunctionInfo, Tree, TreeParams } from "../../../protocol/generated/messages.js";
import { isSameSubject, type ViewContext, type ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { treeColumns } from "./columns.js";
import { branchOf, type Row } from "./table_row.js";
import { Expansion, identifyRows } from "./tree_state.js";
import { VirtualTable } from "./virtual_table.js";

type TreeMethod = "heaplight/tree" | "heaplight/callers" | "heaplight/callees";

/** One of the daemon's trees: the call tree, or a function's back traces or merged callees. */
export class TreeTable {
  readonly element: HTMLElement;
  private readonly table: VirtualTable;
  private readonly loader: ViewLoader<TreeMethod>;
  private readonly expansion = new Expansion();
  private input: ViewInput | undefined;
  private root: string | undefined;
  private isNewTree = true;

  constructor(
    context: ViewContext,
    readonly title: string,
    private readonly method: TreeMethod,
    onSelect: (frame: FunctionInfo | undefined) => void,
  ) {
    this.loader = new ViewLoader(context.host, (tree, params) => this.onTree(tree, params), context.onError);
    this.table = new VirtualTable(context.host, {
      label: title,
      role: "treegrid",
      columns: treeColumns,
      onScroll: () => this.load(),
      onSelect: (row) => onSelect(row?.frame),
      onToggle: (row) => this.toggle(row),
    });
    this.element = this.table.element;
  }

  /** `root` is the key of the function whose tree this is, for the methods that take one. */
  show(input: ViewInput, root?: string): void {
    if (!isSameSubject(this.input, input) || root !== this.root || input.query.filter !== this.input?.query.filter) {
      this.expansion.clear();
      this.table.clearSelection();
      this.table.scrollToTop();
      this.isNewTree = true;
    }
    this.input = input;
    this.root = root;
    this.load();
  }

  focus(): void {
    this.table.focus();
  }

  private toggle(row: Row): void {
    const branch = branchOf(row);
    if (!branch?.has_children) return;
    this.expansion.set(row.id, !branch.is_expanded);
    this.load();
  }

  private load(): void {
    // A hidden table is resized too, and its run may be one that the daemon no longer has.
    if (!this.input || this.element.closest("[inert]")) return;
    const { run, query } = this.input;
    const params = { run: run.run, query, ...this.table.range, ...this.expansion.params, function: this.root };
    this.loader.load(this.method, params, run.revision);
  }

  private onTree(tree: Tree, params: TreeParams): void {
    if (!this.input) return;
    this.table.show({ offset: params.offset ?? 0, rows: identifyRows(tree), rowCount: tree.row_count }, this.input);
    if (this.isNewTree && this.root === undefined) {
      // The framework's frames come first, and would push what the user is after out of view.
      const isFiltered = params.query?.filter !== undefined;
      const start = tree.rows.findIndex((row) => (isFiltered ? row.is_match : row.is_user && row.name !== "main"));
      this.table.startAt(start);
    }
    this.isNewTree = false;
  }
}
